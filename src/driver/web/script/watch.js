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

// Interests that are no trait of a widget.
const CLICKABLE = 1 << 30;
const AWAITS_ANIMATION = 1 << 29;
const INTERESTS = {
  __proto__: null,
  click: CLICKABLE, mousedown: CLICKABLE, mouseup: CLICKABLE, pointerdown: CLICKABLE, pointerup: CLICKABLE,
  dblclick: TRAITS.DOUBLE_CLICKABLE, doubleclick: TRAITS.DOUBLE_CLICKABLE, contextmenu: TRAITS.RIGHT_CLICKABLE,
  mouseenter: TRAITS.HOVERABLE, mouseover: TRAITS.HOVERABLE, pointerenter: TRAITS.HOVERABLE, drop: TRAITS.DROPPABLE,
  transitionend: AWAITS_ANIMATION, animationend: AWAITS_ANIMATION,
};
const interests = new WeakMap();
EventTarget.prototype.addEventListener = function addEventListener(type) {
  if (INTERESTS[type]) interests.set(this ?? window, interests.get(this ?? window) | INTERESTS[type]);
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
// A dialog may cut a call short, which then goes on beside the next.
const sleepers = [];
// By callback and delay: how often in a row it was set again with no input since it ran, as a poll's is.
const repeats = new Map();
// By id, the timers and frames that belong to the answer to the last input.
const [timersDue, framesDue] = [new Map(), new Map()];
// The source of the callback that is being run before its time, and of those that look at the clock when they are.
let hurried;
const patient = new Set();
for (const type of ["pointerdown", "keydown", "input"]) listen(type, () => inputs++);

// What a callback awaits goes on in microtasks, which still belong to its chain.
async function endChain() {
  for (let hop = 0; hop < 6; hop++) await null;
  [spent, hurried] = [0, undefined];
  for (const wake of sleepers.splice(0)) wake();
}

function watchScheduler(name, cancelName, due, costOf) {
  const [schedule, cancel] = [window[name], window[cancelName]];
  window[name] = function (callback, delay, ...rest) {
    if (typeof callback !== "function") return schedule(callback, delay, ...rest);
    const source = delay > 4 && delay <= SHORT ? `${callback}` : undefined;
    const isRetry = source !== undefined && source === hurried;
    if (isRetry) patient.add(source);
    const total = spent + (isRetry ? 0 : costOf(delay));
    const key = delay > 20 && source && `${delay} ${source}`;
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
    const hurry = () => due.has(id) && (cancel(id), (hurried = source), run.apply(window, rest), true);
    if (total <= SHORT && times <= 2) due.set(id, { at: now() + (Number(delay) || 0), hurry: source && !patient.has(source) && hurry });
    return id;
  };
  window[cancelName] = (id) => (due.delete(id), cancel(id));
}
watchScheduler("setTimeout", "clearTimeout", timersDue, (delay) => Math.max(Number(delay) || 0, 20));
watchScheduler("setInterval", "clearInterval", timersDue, () => Infinity);
watchScheduler("requestAnimationFrame", "cancelAnimationFrame", framesDue, () => FRAME_COST);

const channel = new MessageChannel();
const jobs = [];
// As a task of its own, so that what it throws is uncaught.
channel.port1.onmessage = () => jobs.splice(0).forEach((job) => job());
const until = (start) => new Promise((resolve) => (sleepers.push(resolve), start(resolve)));
const nextTask = (work) => until((resolve) => channel.port2.postMessage(void jobs.push(() => work?.() || resolve())));
const nextCallback = () => until((resolve) => setTimer(resolve, 50));
const nextFrame = () => new Promise((resolve) => (requestFrame(resolve), setTimer(resolve, 50)));
const nextTimer = () => [...timersDue.values()].reduce((first, one) => (first?.at <= one.at ? first : one), undefined);

// Skips to the end of each short animation. Whoever listens for that hears of it with the next frame.
function finishAnimations() {
  for (const animation of document.getAnimations()) {
    if (animation.playState === "running" && animation.effect?.getComputedTiming().endTime <= LONGEST_ANIMATION) {
      wantsFrame ||= !!(animation.onfinish || interestsOf(window) & AWAITS_ANIMATION);
      for (let node = animation.effect.target; node && !wantsFrame; node = parentOf(node)) wantsFrame = !!(interestsOf(node) & AWAITS_ANIMATION);
      animation.finish();
    }
  }
}

let deadline = 0;
let calls = 0;

// Gives true once the page is at rest. It gives false when only a timer is left: the driver then waits for the
// page's requests, and calls again with `mayHurry`, which runs that timer at once.
async function settle({ mayHurry, hasScrolled }) {
  const isDue = () => timersDue.size + framesDue.size > 0;
  const call = ++calls;
  wantsFrame ||= hasScrolled;
  if (!mayHurry) deadline = now() + LONGEST_SETTLING;
  else if (nextTimer()?.hurry) await nextTask(nextTimer().hurry);
  for (let calm = 0; calm < 2 && now() < deadline; ) {
    const before = changes;
    const isIdle = framesDue.size === 0 && (timersDue.size === 0 || nextTimer().hurry);
    await (isIdle ? nextTask() : nextCallback());
    if (call !== calls) return false;
    if (calm === 0) finishAnimations();
    calm = changes === before && isIdle && !wantsFrame ? calm + 1 : 0;
    if (wantsFrame) await nextFrame((wantsFrame = false));
    if (calm === 2 && isDue()) return false;
  }
  timersDue.clear();
  framesDue.clear();
  return true;
}
