const models = JSON.parse(byId("model-data").textContent);
const NEIGHBOURS = 8;
const LISTED = 300;
const chance = (p) => (p >= 1e-3 || p === 0 ? `${(100 * p).toFixed(1)}%` : p.toExponential(1));
const address = (name) => `#${encodeURIComponent(name)}`;
const path = (names) => names.map((name) => make("a", { href: address(name) }, name));
const row = (tag, ...cells) => make("tr", {}, ...cells.map((cell) => make(tag, {}, ...[cell].flat())));
let model, events;

function tile(name, share, label = chance(share)) {
  const button = make("button", { className: "event", title: name }, make("span", {}, name), label);
  button.style.setProperty("--share", `${100 * share}%`);
  button.onclick = () => (location.hash = address(name));
  return button;
}

// A column of neighbours, with a line to the middle that is as thick as each one's share.
function fan(column, lines, neighbours, isOutward) {
  const shown = neighbours.slice(0, NEIGHBOURS);
  byId(column).replaceChildren(...shown.map(({ event, probability }) => tile(event, probability)));
  const svg = byId(lines);
  svg.style.height = `${1.75 * shown.length}rem`;
  svg.replaceChildren(
    ...shown.map(({ probability }, index) => {
      const line = document.createElementNS(svg.namespaceURI, "path");
      const [from, to] = [(100 * (index + 0.5)) / shown.length, 50][isOutward ? "reverse" : "slice"]();
      line.setAttribute("d", `M0,${from} C50,${from} 50,${to} 100,${to}`);
      line.setAttribute("stroke-width", 1 + 14 * probability);
      return line;
    }),
  );
}

function list() {
  const wanted = byId("search").value.toLowerCase();
  const most = model.events[0].count;
  const matching = [...events.values()].filter(({ name }) => name.toLowerCase().includes(wanted));
  byId("events").replaceChildren(
    ...matching.slice(0, LISTED).map(({ name, count }) => tile(name, count / most, count.toLocaleString("en"))),
    matching.length > LISTED ? make("p", { className: "quiet" }, `and ${matching.length - LISTED} more`) : "",
  );
  for (const button of byId("events").children) button.ariaCurrent = button.title === byId("name").textContent;
}

function show() {
  const event = events.get(decodeURIComponent(location.hash.slice(1))) ?? events.get("INIT");
  const arrivals = [...events.values()].flatMap(({ name, next }) =>
    next.filter((one) => one.event === event.name).map(({ count }) => ({ event: name, probability: count / event.count })),
  );
  byId("name").textContent = event.name;
  byId("prior").textContent = event.prior ? `Taken ${event.count} times; prior ${chance(event.prior)}` : "";
  byId("here").replaceChildren(tile(event.name, 1, ""));
  fan("before", "in", arrivals.sort((one, other) => other.probability - one.probability), false);
  fan("after", "out", event.next, true);
  byId("table").replaceChildren(
    event.table.length ? row("th", "Probability", "Times", "After this history") : "",
    ...event.table.map((one) => row("td", chance(one.probability), `${one.count} of ${one.out_of}`, path(one.history))),
  );
  list();
}

function load() {
  model = models[byId("class").selectedIndex];
  const edge = (name, next) => ({ name, count: model.profiles, next, table: [] });
  events = new Map([edge("INIT", model.first), ...model.events, edge("FINAL", [])].map((one) => [one.name, one]));
  const figures = { profiles: model.profiles, steps: model.steps, events: model.distinct_events, "longest history": model.history };
  byId("figures").replaceChildren(
    ...Object.entries(figures).map(([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, value.toLocaleString("en")))),
  );
  byId("sequences").replaceChildren(...model.likeliest.map((one) => row("td", chance(one.probability), path(one.events))));
  show();
}

const untouched = models[0].untouched;
if (untouched) {
  byId("untouched").append(
    make("h2", {}, `No user took ${untouched.events.length} of the ${untouched.of_events} events`),
    make("div", { className: "plain" }, make("ul", {}, ...untouched.events.map((name) => make("li", {}, make("code", {}, name))))),
  );
}
byId("class").append(...models.map((one) => make("option", {}, one.class ?? "All users")));
byId("class").hidden = models.length < 2;
byId("class").onchange = load;
byId("search").oninput = list;
addEventListener("hashchange", show);
load();
