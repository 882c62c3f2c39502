"use strict";
const byId = (id) => document.getElementById(id);

// Children are appended as nodes or text, never parsed.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
