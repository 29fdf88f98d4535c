// What is wider than the text scrolls by itself, and never widens the page.

// Narrower than the text of a list inside a box on a phone, in pixels.
const NARROWEST_LINE = 240;
const SCROLLERS = "pre, div.math, .math.long, .table-scroll, .output.text_html";

// Whatever scrolls sideways shows on which side there is more, and is within
// reach of the keyboard.
function markEdges(box) {
  const hidden = box.scrollWidth - box.clientWidth;
  box.classList.toggle("more-left", box.scrollLeft > 1);
  box.classList.toggle("more-right", hidden - box.scrollLeft > 1);
  if (hidden > 0) box.tabIndex = 0;
  else box.removeAttribute("tabindex");
}

const scrollers = new ResizeObserver((entries) => entries.forEach(({ target }) => markEdges(target)));

// An inline formula cannot break, so a long one scrolls. One in a closed
// fold has no size until the fold opens.
const inlineFormulas = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    if (contentRect.width <= NARROWEST_LINE) continue;
    inlineFormulas.unobserve(target);
    const formula = target.closest(".math");
    requestAnimationFrame(() => {
      formula.classList.add("long");
      scrollers.observe(formula);
    });
  }
});

export async function containWideContent() {
  // Scroll events do not bubble, but they can be caught on their way down.
  addEventListener("scroll", ({ target }) => target.matches?.(SCROLLERS) && markEdges(target), true);
  await MathJax.startup.promise;
  const all = (selector) => document.querySelectorAll(selector);
  all("span.math mjx-math").forEach((formula) => inlineFormulas.observe(formula));
  all(SCROLLERS).forEach((element) => scrollers.observe(element));
  // A font that comes late changes the width of the content, not of its box.
  document.fonts.addEventListener("loadingdone", () => all(SCROLLERS).forEach(markEdges));
}
