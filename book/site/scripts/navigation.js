// Track the section being read, for the contents and the language switch.

// A section is current once its heading is this near the top, in pixels.
const READING_LINE = 140;

function currentSection() {
  const sections = [...document.querySelectorAll("article section section")];
  // The last sections of a page may never reach the top of the window.
  const atEnd = innerHeight + scrollY >= document.body.scrollHeight - 2;
  const target = sections.find((section) => section.matches(":target"));
  const top = (section) => section.getBoundingClientRect().top;
  if (atEnd && target && top(target) > 0) return target;
  const line = atEnd ? innerHeight / 2 : READING_LINE;
  return sections.findLast((section) => top(section) < line);
}

export function followReader() {
  const twin = document.querySelector(".language-switch");
  const links = [...document.querySelectorAll(".page-nav a")];
  const update = () => {
    const id = currentSection()?.id;
    twin.search = location.search;
    twin.hash = id ?? document.querySelector(".module-source :target")?.id ?? "";
    for (const link of links) {
      link.ariaCurrent = link.hash === `#${id}` ? "location" : null;
    }
  };
  addEventListener("scroll", update, { passive: true });
  twin.addEventListener("click", update);
  update();

  // Typesetting moves the text, and not every browser holds its place.
  if (performance.getEntriesByType("navigation")[0].type === "navigate") {
    MathJax.startup.promise.then(() => document.querySelector(":target")?.scrollIntoView());
  }
}
