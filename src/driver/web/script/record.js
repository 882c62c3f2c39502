// Tells the driver what a person does. The page is read before its own listeners have run.

const report = window.__gallivantReport;

function sight(event) {
  const reading = read([]);
  const path = event.composedPath().flatMap((node) => [node, node.control ?? []].flat());
  const places = path.map((node) => widgets.findIndex((widget) => widget.element === node)).filter((index) => index > 0);
  const index = places.find((place) => !(widgets[place].traits & TRAITS.PASSIVE) || widgets[place].element.localName === "select");
  return { reading, index: index ?? places[0], element: widgets[index]?.element, isLive: index !== undefined };
}

const tell = (seen, verb, text = "") => seen?.index !== undefined && report(stringify({ reading: seen.reading, index: seen.index, verb, text }));
const isPicked = (element) => element?.localName === "select" || PICKED.test(element?.type ?? "");
let pressed, clicked, field;

const HANDLERS = {
  pointerdown: (event) => (pressed = sight(event)),
  click(event) {
    // A label passes its click on to its field, and Enter in a field passes one to the form's button.
    const seen = pressed ?? (event.detail === 0 && event.target === document.activeElement ? sight(event) : undefined);
    if (event.detail === 2 && clicked) tell(clicked, "double-click");
    else if (seen?.isLive && !isPicked(seen.element) && seen.element.type !== "range") tell((clicked = seen), "click");
    else clicked = undefined;
    pressed = undefined;
  },
  contextmenu: () => pressed && widgets[pressed.index]?.traits & TRAITS.RIGHT_CLICKABLE && tell(pressed, "right-click"),
  input(event) {
    const target = event.composedPath()[0];
    if (target.localName === "select") {
      const reading = read([]);
      const chosen = widgets.findIndex((widget) => widget.element === target.selectedOptions[0]);
      return chosen > 0 ? tell({ reading, index: chosen }, "click") : tell(sight(event), "type", target.value);
    }
    if (field?.element !== target) field = sight(event);
    if (target.type === "range") tell(field, "slide", `${(target.value - (target.min || 0)) / ((target.max || 100) - (target.min || 0))}`);
    else if (!/^(checkbox|radio|file)$/.test(target.type)) tell(field, "type", target.type === "password" ? "" : (target.value ?? target.innerText));
  },
  focusout: () => (field = undefined),
  keydown(event) {
    const isInField = event.composedPath()[0].localName === "input";
    if (event.key === "Escape") tell({ reading: read([]), index: widgets.findIndex((widget) => widget.traits & TRAITS.FRONT) }, "key:escape");
    if (event.key === "Enter" && isInField) tell(sight(event), "key:enter");
  },
};
if (report) for (const [type, handle] of Object.entries(HANDLERS)) listen(type, (event) => event.isTrusted && handle(event));
