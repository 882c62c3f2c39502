const states = JSON.parse(byId("state-data").textContent);

for (const button of document.querySelectorAll("[data-copy]")) {
  const label = button.textContent;
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(button.dataset.copy);
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = label), 1500);
    } catch {
      // A page served over plain HTTP has no clipboard.
      const text = make("pre", {}, button.dataset.copy);
      button.parentElement.after(text);
      getSelection().selectAllChildren(text);
      button.remove();
    }
  };
}

for (const picture of document.querySelectorAll(".steps img")) {
  picture.onclick = () => {
    byId("zoom").firstChild.src = picture.src;
    byId("zoom").showModal();
  };
  picture.onkeyup = (event) => event.key === "Enter" && picture.click();
}
byId("zoom").onclick = () => byId("zoom").close();

function openFinding() {
  const finding = byId(location.hash.slice(1));
  if (finding) finding.open = true;
}
addEventListener("hashchange", openFinding);
openFinding();

// The states by their distance from the start, and last those that no step is known to reach.
function bands() {
  const placed = new Set([0]);
  const all = [];
  for (let band = [0]; band.length > 0; ) {
    all.push([all.length ? `${all.length} step${all.length > 1 ? "s" : ""}` : "Start", band]);
    const onward = band.flatMap((index) => states[index].leads_to.map(([to]) => to));
    band = onward.filter((to) => !placed.has(to) && placed.add(to));
  }
  const rest = [...states.keys()].filter((index) => !placed.has(index));
  return rest.length ? [...all, ["Reached without a step", rest]] : all;
}

// Only the chosen state's edges are drawn: all of them would hide the states.
function drawLinks(index) {
  const middle = ({ tile }) => [tile.offsetLeft + tile.offsetWidth / 2, tile.offsetTop];
  const [x, top] = middle(states[index]);
  const y = top + states[index].tile.offsetHeight;
  const targets = states[index].leads_to.map(([to]) => states[to]).filter(({ tile }) => !tile.hidden);
  const paths = targets.map(middle).map(([toX, toY]) => {
    const path = document.createElementNS(byId("links").namespaceURI, "path");
    path.setAttribute("d", `M${x},${y} C${x},${y + 30} ${toX},${toY - 30} ${toX},${toY}`);
    return path;
  });
  byId("links").replaceChildren(...(states[index].tile.hidden ? [] : paths));
}

function choose(index) {
  const state = states[index];
  const next = new Set(state.leads_to.map(([to]) => to));
  states.forEach(({ tile }, other) => {
    tile.ariaPressed = other === index;
    tile.classList.toggle("next", next.has(other));
  });
  drawLinks(index);
  const follow = (to) => (event) => {
    event.preventDefault();
    choose(to);
    states[to].tile.scrollIntoView({ block: "nearest" });
  };
  const list = (title, items) =>
    items.length ? [make("h3", {}, title), make("ul", {}, ...items.map((item) => make("li", {}, item)))] : [];
  byId("chosen").replaceChildren(
    make("h3", {}, state.window),
    state.thumbnail ? make("a", { href: state.picture }, make("img", { src: state.thumbnail, alt: "This state" })) : "",
    make("p", { className: "quiet" }, `${state.visits} actions taken here`),
    ...list("Findings", state.findings.map((id) => make("a", { href: `#${id}` }, id))),
    ...list("Leads on by", state.leads_to.map(([to, step]) => make("a", { href: "#states", onclick: follow(to) }, step))),
    ...list(`Never tried (${state.untried_count})`, state.untried.map((event) => make("code", {}, event))),
  );
  byId("filter").oninput = () => {
    const wanted = byId("filter").value.toLowerCase();
    for (const { tile, window } of states) tile.hidden = !window.toLowerCase().includes(wanted);
    drawLinks(index);
  };
}

states.forEach((state, index) => {
  state.tile = make(
    "button",
    { className: state.findings.length ? "state faulty" : "state", title: state.window, onclick: () => choose(index) },
    make("img", state.thumbnail ? { loading: "lazy", alt: "", src: state.thumbnail } : { alt: "" }),
    make("span", {}, state.window),
  );
});
if (states.length > 0) {
  for (const [title, band] of bands()) {
    byId("bands").append(make("h3", {}, title), make("div", { className: "band" }, ...band.map((index) => states[index].tile)));
  }
  choose(0);
}
