// What every page needs: theme, formulas, navigation and copy buttons.
import "./formulas.js";
import { addMenu } from "./menu.js";
import { followReader } from "./navigation.js";
import { saveFromDisk } from "./notebook.js";
import { containWideContent } from "./overflow.js";
import { addThemeSwitch, applyTheme } from "./theme.js";

function addCopyButton(block) {
  const { copy, copied } = document.body.dataset;
  const button = document.createElement("button");
  button.className = "copy";
  button.textContent = copy;
  button.onclick = async () => {
    await navigator.clipboard.writeText(block.querySelector("pre").textContent);
    button.textContent = copied;
    setTimeout(() => (button.textContent = copy), 1500);
  };
  block.append(button);
}

applyTheme();
addEventListener("DOMContentLoaded", () => {
  addThemeSwitch(document.querySelector(".theme-switch"));
  addMenu();
  followReader();
  containWideContent();
  if (location.protocol === "file:") document.querySelectorAll("a[data-script]").forEach(saveFromDisk);
  // Browsers keep the clipboard from pages served by plain HTTP.
  if (isSecureContext) {
    document.querySelectorAll(":not(.output) > .highlight").forEach(addCopyButton);
  }
});
