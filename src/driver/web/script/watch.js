// Runs before the page's own scripts, and watches what they listen to and what they have scheduled.

// A chain of timers and frames is waited for until it has taken this many milliseconds.
const SHORT = 500;
const FRAME_COST = 100;
const LONGEST_SETTLING = 1200;
const LONGEST_ANIMATION = 1000;

const { stringify } = JSON;
const now = performance.now.bind(performance);
const [setTimer, requestFrame] = [setTimeout.bind(window), requestAnimationFrame.bind(window)];
const addListener = EventTarget.prototype.addEventListener;
const listen = (type, listener) => addListener.call(window, type, listener, { capture: true, passive: true });

// Not a trait of any widget: it decides whether an element is one.
const CLICKABLE = 1 << 30;
const INTERESTS = {
  __proto__: null,
  click: CLICKABLE, mousedown: CLICKABLE, mouseup: CLICKABLE, pointerdown: CLICKABLE, pointerup: CLICKABLE,
  dblclick: TRAITS.DOUBLE_CLICKABLE, doubleclick: TRAITS.DOUBLE_CLICKABLE, contextmenu: TRAITS.RIGHT_CLICKABLE,
  mouseenter: TRAITS.HOVERABLE, mouseover: TRAITS.HOVERABLE, pointerenter: TRAITS.HOVERABLE, drop: TRAITS.DROPPABLE,
};
const interests = new WeakMap();
EventTarget.prototype.addEventListener = function addEventListener(type) {
  if (INTERESTS[type] && this instanceof Element) interests.set(this, interests.get(this) | INTERESTS[type]);
  return addListener.apply(this, arguments);
};

let changes = 0;
let wantsFrame = false;
const observer = new MutationObserver((records) => {
  changes++;
  // A dialog tells of its closing with the next frame.
  wantsFrame ||= records.some((record) => record.attributeName === "open" && record.target.localName === "dialog");
});
const observe = (root) => observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
observe(document);

const shadowRoots = new WeakMap();
const attachShadow = Element.prototype.attachShadow;
Element.prototype.attachShadow = function () {
  const root = attachShadow.apply(this, arguments);
  shadowRoots.set(this, root);
  observe(root);
  return root;
};
const shadowOf = (element) => element.shadowRoot ?? shadowRoots.get(element);

// The cost of the chain that the running callback ends. A clock's soon passes SHORT.
let spent = 0;
let inputs = 0;
let wake = () => {};
// By callback and delay: how often in a row it was set again with no input since it ran, as a poll's is.
const repeats = new Map();
const [timersDue, framesDue] = [new Set(), new Set()];
for (const type of ["pointerdown", "keydown", "input"]) listen(type, () => inputs++);

// What a callback awaits goes on in microtasks, which still belong to its chain.
async function endChain() {
  for (let hop = 0; hop < 6; hop++) await null;
  spent = 0;
  wake();
}

function watchScheduler(name, cancelName, due, costOf) {
  const [schedule, cancel] = [window[name], window[cancelName]];
  window[name] = function (callback, delay, ...rest) {
    if (typeof callback !== "function") return schedule(callback, delay, ...rest);
    const total = spent + costOf(delay);
    const key = total <= SHORT && delay > 20 && `${delay} ${callback}`;
    const past = repeats.get(key);
    const times = past?.inputs === inputs ? past.times + 1 : past?.times > 2 && !window.event?.isTrusted ? past.times : 0;
    const run = function () {
      due.delete(id);
      spent = total;
      if (key) repeats.set(key, { inputs, times });
      try {
        return callback.apply(this, arguments);
      } finally {
        endChain();
      }
    };
    const id = schedule(run, delay, ...rest);
    if (total <= SHORT && times <= 2) due.add(id);
    return id;
  };
  window[cancelName] = (id) => (due.delete(id), cancel(id));
}
watchScheduler("setTimeout", "clearTimeout", timersDue, (delay) => Math.max(Number(delay) || 0, 20));
watchScheduler("setInterval", "clearInterval", timersDue, () => Infinity);
watchScheduler("requestAnimationFrame", "cancelAnimationFrame", framesDue, () => FRAME_COST);

const channel = new MessageChannel();
channel.port1.onmessage = () => wake();
const until = (start) => new Promise((resolve) => start((wake = resolve)));
const nextTask = () => until(() => channel.port2.postMessage(0));
const nextCallback = () => until((resolve) => setTimer(resolve, 50));
const nextFrame = () => new Promise((resolve) => (requestFrame(resolve), setTimer(resolve, 50)));

// Skips to the end of each short animation. Code may be waiting for one that moves or reveals something.
function finishAnimations() {
  for (const animation of document.getAnimations()) {
    if (animation.playState === "running" && animation.effect?.getComputedTiming().endTime <= LONGEST_ANIMATION) {
      wantsFrame ||= !/color|shadow|background|border|outline|fill|stroke|filter/.test(animation.transitionProperty ?? "");
      animation.finish();
    }
  }
}

async function settle(afterScrolling) {
  const deadline = now() + LONGEST_SETTLING;
  const isDue = () => timersDue.size + framesDue.size > 0;
  wantsFrame ||= afterScrolling;
  for (let calm = 0; calm < 2 && now() < deadline; ) {
    const before = changes;
    await (isDue() ? nextCallback() : nextTask());
    if (calm === 0) finishAnimations();
    calm = changes === before && !isDue() && !wantsFrame ? calm + 1 : 0;
    if (wantsFrame) await nextFrame((wantsFrame = false));
  }
  timersDue.clear();
  framesDue.clear();
}
