// The notebook's board: it draws the scene that Python sends, and sends back what the person does. It needs cards.js.

const PATIENCE = 3000; // After this many milliseconds with no answer, the board says so.
const NO_ANSWER = "Python is not answering. If a cell is running, wait. If not, choose Run ▸ Run All Cells.";

function render({ model, el }) {
  const root = add(el, "div", { className: "memgame memgame-widget" });
  root.dataset.lmSuppressShortcuts = "true"; // Keeps JupyterLab from taking the arrow keys and Enter.
  const bar = add(root, "fieldset", { className: "memgame-bar" });
  const field = (text, tag, name) => add(add(bar, "label", { textContent: text }), tag, { name });
  const player = field("Name", "input", "player");
  const pairs = field("Pairs", "select", "pairs");
  const opponent = field("Against", "select", "opponent");
  const again = add(bar, "button", { textContent: "New game", type: "button" });
  const messages = add(root, "div", { className: "memgame-messages" });
  const status = add(messages, "p", { className: "memgame-status", role: "status" });
  const noteLine = add(messages, "p", { className: "memgame-note", role: "alert" });
  const note = add(noteLine, "span");
  const claim = add(noteLine, "button", { type: "button" });
  const cards = makeCards(root, { onFlip, heightAvailable });
  const review = add(root, "div", { className: "memgame-review" });
  let scene, pause, momentOfPause, deadline, reviewShown;

  function heightAvailable() {
    const notebook = el.closest(".jp-Notebook, .jp-LinkedOutputView");
    return (notebook?.clientHeight || innerHeight) - messages.offsetHeight - 24;
  }

  function isInPlay() {
    return scene.begun && !scene.ending;
  }

  function showSilence() {
    root.dataset.silent = "";
    bar.disabled = cards.table.inert = claim.hidden = true;
    note.textContent = scene.logged && isInPlay() ? `${NO_ANSWER} Your game will come back.` : NO_ANSWER;
  }

  // Python answers each message with a scene, and that lifts the deadline.
  function send(message) {
    deadline ??= setTimeout(showSilence, PATIENCE);
    model.send(message);
  }

  // The name goes with all that the person does, so that what is logged is what the box shows.
  function act(kind, details = {}) {
    send({ kind, player: player.value, ...details });
  }

  function onFlip(position, columns) {
    if (scene.logged && !player.value.trim()) {
      note.textContent = "Type your name first. Your flips are logged under it.";
      player.focus();
    } else {
      act("flip", { position, columns });
    }
  }

  Object.assign(player, { placeholder: "type it here", autocomplete: "off", maxLength: 100 });
  player.oninput = () => act("name");
  claim.onclick = () => act("claim");
  again.onclick = pairs.onchange = opponent.onchange = () => {
    act("new", { pairs: Number(pairs.value), opponent: opponent.value });
  };

  function drawSettings() {
    if (!pairs.length) {
      pairs.append(...Array.from({ length: scene.mostPairs - 1 }, (_, size) => new Option(size + 2)));
      opponent.append(...scene.opponents.map((name) => new Option(name)));
    }
    if (!player.matches(":focus")) player.value = scene.settings.player;
    pairs.value = scene.settings.pairs;
    opponent.value = scene.settings.opponent;
    pairs.disabled = opponent.disabled = isInPlay();
    pairs.title = opponent.title = isInPlay() ? "To change this, first choose New game." : "";
  }

  function draw() {
    scene = model.get("scene");
    clearTimeout(deadline);
    deadline = undefined;
    delete root.dataset.silent;
    bar.disabled = cards.table.inert = false;
    drawSettings();
    if (status.textContent !== scene.status) status.textContent = scene.status;
    if (note.textContent !== scene.note) note.textContent = scene.note;
    claim.hidden = !(scene.misnamed && scene.ending);
    claim.textContent = `Log this one as ${scene.settings.player} too`;
    cards.draw(scene);
    if (scene.review !== reviewShown) review.innerHTML = reviewShown = scene.review; // Python has escaped users' text.
    root.dataset.count = scene.count;
    timeThePause();
  }

  // A pause runs from the last change to the cards, so that clicking or typing cannot hold up the computer.
  function timeThePause() {
    const moment = `${scene.game} ${scene.cards.map((card) => card.state)}`;
    if (moment === momentOfPause) return;
    clearTimeout(pause);
    momentOfPause = scene.waiting ? moment : undefined;
    if (!scene.waiting) return;
    pause = setTimeout(() => {
      momentOfPause = undefined;
      send({ kind: "tick", count: scene.count });
    }, PAUSE);
  }

  model.on("change:scene", draw);
  model.on("comm_live_update", showSilence); // JupyterLab's word that the kernel has gone.
  draw();
  send({ kind: "shown" });
  return () => {
    clearTimeout(pause);
    clearTimeout(deadline);
    model.off("change:scene", draw);
    model.off("comm_live_update", showSilence);
  };
}

export default { render };
