// Draws the cards of a scene, and reports flips. It knows no rule of the game. It needs fitting.js.
//
// A scene has: game, a label; cards, each with a state ("unseen", "face up" or "matched") and, if it is showing, a name,
// a picture and how it is spoken; columns; begun; samples, for fitting.js; and ending, the words that end the game.

const PAUSE = 1100; // How long a miss stays on show, in milliseconds.
const INKS = ["#b3261e", "#0b57a4", "#146c43", "#8a4b00", "#6b3fa0", "#a1256f"];

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// `onFlip(position, columns)` is called for a face-down card. `heightAvailable()` is how much of the grid can be seen.
function makeCards(parent, { onFlip, heightAvailable }) {
  const table = add(parent, "div", { className: "memgame-table" });
  const hint = add(table, "p", { className: "memgame-hint", textContent: "There are more cards: scroll sideways ↔" });
  const scroller = add(table, "div", { className: "memgame-scroller" });
  const grid = add(scroller, "div", { className: "memgame-grid", role: "group" });
  grid.setAttribute("aria-label", "Cards. Move with the arrow keys, and flip with Enter or Space.");
  const ending = add(table, "div", { className: "memgame-ending", hidden: true });
  add(ending, "span", { className: "memgame-stars", textContent: "★ ★ ★", ariaHidden: "true" });
  const endingWords = add(ending, "strong");
  const close = add(ending, "button", { className: "memgame-close", type: "button", textContent: "✕" });
  close.ariaLabel = "Close this, and see the cards";
  close.onclick = () => (ending.hidden = true);
  const narrator = add(table, "div", { className: "memgame-unseen", ariaLive: "polite" });
  let scene, shape, widthWhenFitted;

  grid.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -shape.columns, ArrowDown: shape.columns }[event.key];
    if (step) grid.children[[...grid.children].indexOf(event.target) + step]?.focus();
    const isHeldDown = event.repeat && event.key === "Enter";
    if (step || isHeldDown) event.preventDefault();
    event.stopPropagation();
  };

  function deal() {
    grid.replaceChildren();
    scene.cards.forEach((_, position) => {
      const button = add(grid, "button", { className: "memgame-card", type: "button", tabIndex: position ? -1 : 0 });
      const turner = add(button, "span", { className: "memgame-turner" });
      add(turner, "span", { className: "memgame-back" });
      add(turner, "span", { className: "memgame-front" });
      button.onclick = (event) => {
        const endsDoubleClick = event.detail === 2;
        if (!endsDoubleClick && scene.cards[position].state === "unseen") onFlip(position, shape.columns);
      };
      button.onfocus = () => [...grid.children].forEach((card) => (card.tabIndex = card === button ? 0 : -1));
    });
  }

  // Once a game has begun its columns are fixed, so that turning a phone round does not move the cards.
  function fit() {
    widthWhenFitted = table.clientWidth;
    const room = { width: Math.max(widthWhenFitted - 2 * GAP, SMALLEST_CARD), height: heightAvailable() - 2 * GAP };
    room.height = Math.max(room.height, SMALLEST_CARD);
    const count = scene.cards.length;
    const columns = scene.begun ? scene.columns : bestColumns(scene.columns, count, scene.samples, room);
    shape = shapeWith(columns, count, scene.samples, room);
    hint.hidden = !shape.sideways;
    grid.style.gridTemplateColumns = `repeat(${columns}, ${shape.width}px)`;
    grid.style.gridAutoRows = `${shape.height}px`;
    grid.style.gap = grid.style.padding = `${GAP}px`;
  }

  function drawFace(front, { name, picture }) {
    const wanted = JSON.stringify([name, shape.width, shape.height]);
    if (front.drawn === wanted) return;
    front.drawn = wanted;
    front.replaceChildren();
    if (picture) {
      add(front, "img", { src: picture, alt: "", draggable: false });
    } else if (name) {
      const { size, lines } = letteringFor(name, shape);
      const text = add(front, "span", { textContent: lines.join("\n"), dir: "auto" });
      text.style.font = `500 ${size}px/${LINE_HEIGHT} ${FONT}`;
      if (/^\p{So}$/u.test(name)) text.style.color = INKS[name.codePointAt(0) % INKS.length];
    }
  }

  function drawCards() {
    scene.cards.forEach((card, position) => {
      const button = grid.children[position];
      const { row, column } = rowAndColumn(position, shape.columns);
      const place = `Row ${row}, column ${column}`;
      button.dataset.state = card.state;
      button.ariaLabel = `${place}: ${card.name ? `${card.spoken}, ${card.state}` : "face down"}`;
      drawFace(button.querySelector(".memgame-front"), card);
    });
  }

  function narrate(before) {
    const turned = scene.cards.find((card, position) => card.name && !before.cards[position].name);
    if (!turned) return;
    const isMiss = scene.cards.filter((card) => card.state === "face up").length === 2;
    const outcome = turned.state === "matched" ? "A match!" : isMiss ? "No match." : "";
    narrator.textContent = `${turned.spoken}. ${outcome} ${scene.ending}`;
  }

  function draw(next) {
    const before = scene;
    scene = next;
    const isNewGame = scene.game !== before?.game;
    if (isNewGame) deal();
    else narrate(before);
    if (isNewGame || (scene.begun && scene.columns !== shape.columns)) fit();
    drawCards();
    endingWords.textContent = scene.ending;
    const hasJustEnded = scene.ending && !isNewGame && !before.ending;
    if (isNewGame || hasJustEnded) ending.hidden = !scene.ending;
    if (hasJustEnded) ending.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  // A change of height alone is a phone's toolbar or keyboard, and the cards should stay still for that.
  const watcher = new ResizeObserver(() => {
    if (!scene || table.clientWidth === widthWhenFitted) return;
    requestAnimationFrame(() => {
      fit();
      drawCards();
    });
  });
  watcher.observe(table);

  return { draw, table, ending, focus: () => grid.firstChild.focus({ preventScroll: true }) };
}
