"""Whether a page fits its window: nothing sticks out, and no text is squeezed."""

WIDTHS = (320, 390, 430, 768, 1280, 1366)
MISFITS = """() => {
  const UNSEEN = ".unseen, .unseen *, .skip, details:not([open])";
  const found = [], range = new Range(), dialog = document.querySelector("dialog[open]");
  const lines = (node, start, end) => {
    range.setStart(node, start);
    range.setEnd(node, end);
    return new Set([...range.getClientRects()].map((box) => Math.round(box.top))).size;
  };
  const isClipped = (element, card) =>
    getComputedStyle(element).overflowX !== "visible"
    || (element !== card && isClipped(element.parentElement, card));

  if (document.documentElement.scrollWidth > innerWidth) found.push("scrolls sideways");
  if (dialog?.scrollWidth > dialog?.clientWidth) found.push("its dialog scrolls sideways");
  const texts = document.createTreeWalker(dialog ?? document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const node = texts.currentNode, text = node.data.trim(), parent = node.parentElement;
    if (!text || !parent.checkVisibility() || parent.matches(UNSEEN)) continue;
    const count = lines(node, 0, node.length), card = parent.closest(".card, .tile, body");
    const excess = range.getBoundingClientRect().right - card.getBoundingClientRect().right;
    if (excess > 1 && !isClipped(parent, card)) found.push(`sticks out: ${text.slice(0, 40)}`);
    if (count < 2 || parent.closest("code")) continue;
    // Only a word that no column could be expected to hold may be cut.
    const words = [...node.data.matchAll(/(?<!\\S)\\p{L}{2,12}(?![^\\s.,])/gu)];
    const isCut = words.some(({ 0: word, index }) => lines(node, index, index + word.length) > 1);
    if (isCut || (count > 3 && text.length / count < 6)) found.push(`squeezed: ${text.slice(0, 40)}`);
  }
  return [...new Set(found)];
}"""


def misfits(page, widths=WIDTHS):
    """The window is resized, which is much quicker than loading the page again."""
    size, found = page.viewport_size, []
    page.evaluate("document.fonts.ready.then(() => {})")
    for width in widths:
        page.set_viewport_size({**size, "width": width})
        found += [f"{page.url} at {width} px: {fault}" for fault in page.evaluate(MISFITS)]
    page.set_viewport_size(size)
    return found
