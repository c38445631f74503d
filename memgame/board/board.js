// Draws the scene that Python sends, and reports clicks. It never holds a face-down card's face.
const PAUSE = 1100;

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// As large as lets the longest word fit across the card, and the whole name fit on three lines.
function fontSizeFor(name) {
  const wordLengths = name.split(" ").map((word) => [...word].length);
  const lettersAcross = Math.max(...wordLengths, name.length / 3);
  const percentOfCard = Math.max(Math.min(55, 135 / lettersAcross), 12);
  return `${percentOfCard}cqw`;
}

function render({ model, el }) {
  const root = add(el, "div", { className: "memgame" });
  root.dataset.lmSuppressShortcuts = "true"; // Keeps JupyterLab from taking the arrow keys and Enter.
  const bar = add(root, "div", { className: "memgame-bar" });
  const field = (text, tag, name) => add(add(bar, "label", { textContent: text }), tag, { name });
  const player = field("Name", "input", "player");
  const pairs = field("Pairs", "select", "pairs");
  const opponent = field("Against", "select", "opponent");
  const again = add(bar, "button", { textContent: "New game" });
  const status = add(root, "p", { className: "memgame-status", role: "status" });
  const grid = add(root, "div", { className: "memgame-grid", role: "group" });
  grid.setAttribute("aria-label", "Cards. Move with the arrow keys, and flip with Enter or Space.");
  const review = add(root, "div", { className: "memgame-review" });
  let game, timer;

  const newGame = () =>
    model.send({ kind: "new", player: player.value, pairs: Number(pairs.value), opponent: opponent.value });
  again.onclick = newGame;
  player.onchange = () => model.send({ kind: "name", player: player.value });
  pairs.onchange = opponent.onchange = () => {
    if (model.get("scene").cards.every((card) => card.state === "unseen")) newGame();
  };

  grid.onkeydown = (event) => {
    const { columns } = model.get("scene");
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
    if (step) {
      grid.children[[...grid.children].indexOf(event.target) + step]?.focus();
      event.preventDefault();
    }
    event.stopPropagation();
  };

  function deal(scene) {
    const sizes = Array.from({ length: scene.mostPairs - 1 }, (_, size) => size + 2);
    pairs.replaceChildren(...sizes.map((size) => new Option(size)));
    opponent.replaceChildren(...scene.opponents.map((name) => new Option(name)));
    player.value = scene.settings.player;
    pairs.value = scene.settings.pairs;
    opponent.value = scene.settings.opponent;
    grid.style.gridTemplateColumns = `repeat(${scene.columns}, minmax(0, 84px))`;
    grid.replaceChildren();
    scene.cards.forEach((_, position) => {
      const button = add(grid, "button", { className: "memgame-card", tabIndex: position ? -1 : 0 });
      button.onclick = () => model.send({ kind: "flip", position });
      button.onfocus = () => [...grid.children].forEach((card) => (card.tabIndex = card === button ? 0 : -1));
    });
  }

  function draw() {
    const scene = model.get("scene");
    if (scene.game !== game) deal(scene);
    game = scene.game;
    scene.cards.forEach(({ state, name, picture }, position) => {
      const button = grid.children[position];
      button.dataset.state = state;
      button.setAttribute("aria-label", `Card ${position + 1}: ${name ? `${name}, ${state}` : "face down"}`);
      button.replaceChildren();
      if (picture) add(button, "img", { src: picture, alt: "" });
      else if (name) add(button, "span", { textContent: name }).style.fontSize = fontSizeFor(name);
    });
    status.textContent = scene.status;
    review.innerHTML = scene.review; // Python has escaped the player's own text in it.
    root.dataset.count = scene.count;
    clearTimeout(timer);
    if (scene.waiting) timer = setTimeout(() => model.send({ kind: "tick", count: scene.count }), PAUSE);
  }

  model.on("change:scene", draw);
  draw();
  return () => {
    clearTimeout(timer);
    model.off("change:scene", draw);
  };
}

export default { render };
