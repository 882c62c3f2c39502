// What an element is to its user: its role, name, content and traits.

const LONGEST_TEXT = 2000;
const LONGEST_MENU = 12;
const pairs = (lists) => new Map(Object.entries(lists).flatMap(([role, keys]) => keys.split(" ").map((key) => [key, role])));
const BY_TAG = pairs({
  button: "button summary", textbox: "textarea", canvas: "canvas", dialog: "dialog", form: "form", group: "fieldset",
  heading: "h1 h2 h3 h4 h5 h6", img: "img", list: "ul ol menu", listitem: "li", table: "table", row: "tr", cell: "td",
  columnheader: "th", paragraph: "pre code", progressbar: "progress meter", status: "output", generic: "iframe frame",
});
const BY_TYPE = pairs({
  button: "button submit reset image file", checkbox: "checkbox", radio: "radio", slider: "range", spinbutton: "number",
});
const BY_ARIA = new Map([
  ...ROLES.filter((role) => !/^(window|document|label|generic|paragraph)$/.test(role)).map((role) => [role, role]),
  ...pairs({ textbox: "searchbox", table: "grid treegrid", cell: "gridcell", group: "radiogroup" }),
]);
const CONTROLS = new Set(
  "button canvas checkbox combobox link menuitem menuitemcheckbox menuitemradio option radio slider spinbutton switch tab textbox treeitem".split(" "),
);
const ITEMS = new Set(["cell", "row", "rowheader", "columnheader", "listitem"]);
// Their text is their name. That of other widgets is in labels below them.
const WORDED = new Set([...CONTROLS, "cell", "rowheader", "columnheader", "heading", "paragraph", "status"]);
const FIELDS = "input, select, textarea";
const OPERABLE = `a[href], button, ${FIELDS}, [role]`;

const tidy = (text) => text.slice(0, 4 * LONGEST_TEXT).replace(/[\u200b\u00ad]/g, "").replace(/\s+/g, " ").trim().slice(0, LONGEST_TEXT).toWellFormed();
// A form's fields hide its own properties, such as `id` and `action`.
const attribute = (element, name) => Element.prototype.getAttribute.call(element, name);
const isEditor = (element) => element.isContentEditable === true && !element.parentElement?.isContentEditable;

// Links that are set out as a list are each their own event, unlike the rows of a list of data.
function isMenu(list) {
  const isOneControl = (item) => item.querySelector("ul, ol") || item.querySelector(OPERABLE)?.textContent.trim() === item.textContent.trim();
  return list.closest("nav, header, footer, [role=navigation]") || (list.children.length <= LONGEST_MENU && [...list.children].every(isOneControl));
}

function roleOf(element, tag, within) {
  const declared = element.hasAttributes() ? attribute(element, "role") : null;
  if (tag === "input") return declared === "switch" ? declared : (BY_TYPE.get(element.type) ?? "textbox");
  if (tag === "select") return element.multiple || element.size > 1 ? "listbox" : "combobox";
  if (declared && BY_ARIA.has(declared)) return BY_ARIA.get(declared);
  if (tag === "a" && element.hasAttribute("href")) return "link";
  if (isEditor(element)) return "textbox";
  const role = /^(presentation|none)$/.test(declared) ? undefined : BY_TAG.get(tag);
  if (role === "list" && isMenu(element)) return undefined;
  if (role === "listitem" && within !== "list") return undefined;
  if (role === "columnheader" && element.parentElement?.querySelector("td") && !element.closest("thead")) return "rowheader";
  return role;
}

function wordsOf(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  const isMute = node.nodeType !== Node.ELEMENT_NODE || node.matches(`${FIELDS}, script, style`);
  return isMute ? "" : (attribute(node, "alt") ?? [...node.childNodes].map(wordsOf).join(""));
}

// The name that does not come from the element's content.
function givenName(element, tag) {
  const ids = attribute(element, "aria-labelledby")?.split(/\s+/) ?? [];
  const labels = ids.map((id) => element.getRootNode().getElementById(id)).filter(Boolean);
  const given = labels.map(wordsOf).join(" ").trim() || attribute(element, "aria-label");
  if (given) return given;
  if (tag === "fieldset" || tag === "table") return element.querySelector(":scope > :is(legend, caption)")?.textContent;
  if (tag === "img" || (tag === "input" && element.type === "image")) return element.alt;
  if (tag === "input" && /^(button|submit|reset)$/.test(element.type)) return element.value || element.type;
  return element.matches(FIELDS) ? [...element.labels].map(wordsOf).join(" ").trim() || element.placeholder : "";
}

function contentOf(element, tag, role) {
  if (tag === "select") return [...element.selectedOptions].map((option) => option.label).join(", ");
  if (tag === "input" && element.type === "password") return "•".repeat(element.value.length);
  if (tag === "textarea" || (tag === "input" && /textbox|slider|spinbutton/.test(role))) return element.value;
  return isEditor(element) ? element.innerText : (attribute(element, "aria-valuenow") ?? "");
}

function idOf(element, tag) {
  const own = attribute(element, "id") || attribute(element, "name") || "";
  if (own || tag !== "form") return own;
  // Many pages have a "Save", and only where their forms go tells them apart.
  const path = URL.parse(attribute(element, "action") ?? "", location.href)?.pathname ?? "";
  return path.split("/").filter((part) => /^[a-z_-]+$/i.test(part)).slice(-3).join("-");
}

function leavesSite(address) {
  const url = URL.parse(address, document.baseURI);
  return !url || !(url.protocol === "javascript:" || ORIGINS.includes(url.protocol === "file:" ? "file://" : url.origin));
}

function traitsOf(element, tag, role) {
  const says = (name) => attribute(element, name) === "true";
  const isText = tag === "textarea" || (tag === "input" && /textbox|spinbutton/.test(role));
  const submits = role === "button" && element.form && /^(submit|image)$/.test(element.type);
  const target = submits ? (attribute(element, "formaction") ?? attribute(element.form, "action")) : tag === "a" && attribute(element, "href");
  return (
    (element.matches(":disabled") || says("aria-disabled") ? TRAITS.DISABLED : 0) |
    (element.getRootNode().activeElement === element ? TRAITS.FOCUSED : 0) |
    (element.checked === true || says("aria-checked") || says("aria-pressed") ? TRAITS.CHECKED : 0) |
    (says("aria-selected") ? TRAITS.SELECTED : 0) |
    (says("aria-expanded") || (tag === "summary" && element.parentElement.open) ? TRAITS.EXPANDED : 0) |
    (attribute(element, "aria-expanded") || tag === "summary" ? TRAITS.EXPANDABLE : 0) |
    ((isText && !element.readOnly) || isEditor(element) ? TRAITS.EDITABLE : 0) |
    (tag === "textarea" || isEditor(element) ? TRAITS.MULTILINE : 0) |
    (isText && element.type === "password" ? TRAITS.PASSWORD : 0) |
    (element.required === true || says("aria-required") ? TRAITS.REQUIRED : 0) |
    (element.validity?.valid === false || says("aria-invalid") ? TRAITS.INVALID : 0) |
    (submits ? TRAITS.SUBMIT : 0) |
    (tag === "select" ? TRAITS.PASSIVE : 0) |
    (target && leavesSite(target) ? TRAITS.EXTERNAL : 0)
  );
}

// React listens at its root, and keeps each element's handlers under a key with a random ending.
let reactKey;
const EVERYTHING = CLICKABLE | TRAITS.DOUBLE_CLICKABLE | TRAITS.RIGHT_CLICKABLE | TRAITS.DROPPABLE;

function interestsOf(element) {
  let found = interests.get(element) | 0;
  if ((found & EVERYTHING) === EVERYTHING) {
    reactKey ??= element.firstElementChild && Object.keys(element.firstElementChild).find((key) => key.startsWith("__reactProps"));
    return 0;
  }
  if (reactKey) for (const key in element[reactKey]) if (key.startsWith("on") && element[reactKey][key]) found |= INTERESTS[key.slice(2).toLowerCase()];
  return (
    found |
    (element.onclick || element.onmousedown ? CLICKABLE : 0) |
    (element.ondblclick ? TRAITS.DOUBLE_CLICKABLE : 0) |
    (element.oncontextmenu ? TRAITS.RIGHT_CLICKABLE : 0) |
    (element.onmouseenter || element.onmouseover ? TRAITS.HOVERABLE : 0) |
    (element.ontransitionend || element.onanimationend ? AWAITS_ANIMATION : 0) |
    (element.ondrop ? TRAITS.DROPPABLE : 0) |
    (element.draggable === true && attribute(element, "draggable") ? TRAITS.DRAGGABLE : 0)
  );
}

const hoverRules = new WeakMap();

// The elements over which the pointer makes the style sheets reveal something else.
function hoverMenus(root) {
  const inRules = (rules) =>
    [...rules].flatMap((rule) => {
      if (!rule.selectorText) return inRules(rule.cssRules ?? []);
      if (!rule.selectorText.includes(":hover") || !/\b(display|visibility|opacity|max-height|left):/.test(rule.style.cssText)) return [];
      return rule.selectorText.split(",").flatMap((one) => one.match(/^(.+?):hover\s*[\s>+~]\s*\S/)?.[1] ?? []);
    });
  const inSheet = (sheet) => {
    try {
      if (!hoverRules.has(sheet)) hoverRules.set(sheet, inRules(sheet.cssRules).join(","));
      return hoverRules.get(sheet) ? [...root.querySelectorAll(`:is(${hoverRules.get(sheet)})`)] : [];
    } catch {
      // The rules of another origin cannot be read.
      hoverRules.set(sheet, "");
      return [];
    }
  };
  return [...root.styleSheets].flatMap(inSheet);
}
