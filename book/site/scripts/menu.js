// The contents as a drawer over the page, on a window too narrow for both.
export function addMenu() {
  const button = document.querySelector(".menu");
  const drawer = document.querySelector(".book-nav");
  const close = () => drawer.togglePopover(false);

  drawer.addEventListener("beforetoggle", ({ newState }) => {
    document.querySelector("main").inert = newState === "open";
  });
  drawer.addEventListener("click", ({ target }) => target.closest("a") && close());
  // A wide window hides the button, and shows the contents as a column.
  addEventListener("resize", () => button.offsetWidth || close());

  addEventListener("keydown", (event) => {
    if (event.key !== "Tab" || !drawer.matches(":popover-open")) return;
    event.preventDefault();
    const stops = [button, ...drawer.querySelectorAll("a")].filter((stop) => stop.offsetWidth);
    const now = Math.max(0, stops.indexOf(document.activeElement));
    stops.at((now + (event.shiftKey ? -1 : 1)) % stops.length).focus();
  });
}
