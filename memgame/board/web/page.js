// The page's screens: the welcome, the start of a game, the game, and the end. It needs all the other scripts.

const byId = (id) => document.getElementById(id);
const plan = JSON.parse(byId("plan").textContent);
const gamesInAll = plan.games * plan.conditions.length;
const register = makeRegister(plan.key);
const cards = makeCards(byId("cards"), { onFlip, heightAvailable });
cards.ending.append(byId("after-game"));
let screenShown, pause;
let missTurnedBack; // The game and flip of the last miss that has had its time on show.

function heightAvailable() {
  return innerHeight - (byId("cards").getBoundingClientRect().top + scrollY) - 4;
}

function currentPupil() {
  return register.named(register.current);
}

function openGame(pupil) {
  return pupil?.games.find((game) => !game.closed);
}

function change(edit) {
  register.change(edit);
  draw();
}

function momentOf(game) {
  return `${game.label} ${game.flips.length}`;
}

function statesOf(game) {
  const { faceUp, missed, matched } = replay(game);
  const showing = missTurnedBack === momentOf(game) ? [faceUp] : [faceUp, ...missed];
  return game.deal.map((_, card) => (showing.includes(card) ? "face up" : matched.has(card) ? "matched" : "unseen"));
}

function onFlip(position, columns) {
  const momentSeen = momentOf(openGame(currentPupil()));
  change((pupil) => {
    const game = openGame(pupil);
    if (!game || momentOf(game) !== momentSeen) return; // Another tab has played on.
    game.columns = columns;
    game.flips.push([position, Date.now()]);
  });
}

// Of every face that a deck of this size can have, so that its grid is the same in each game and condition.
function samplesFor(pairs) {
  const alike = plan.conditions.filter((condition) => condition.pairs === pairs);
  const faces = alike.flatMap((condition) => plan.stocks[condition.stock].flat());
  return [...new Set(faces.map((face) => (face.picture ? "" : (face.name ?? face))))];
}

function drawGame(game) {
  const { moves, matched, missed, finished } = replay(game);
  const pairs = game.deal.length / 2;
  const faces = game.deal.map((_, position) => faceAt(plan, game, position));
  const status = `Moves: ${moves}. Pairs found: ${matched.size / 2} of ${pairs}.`;
  if (byId("status").textContent !== status) byId("status").textContent = status;
  byId("reminder").textContent = conditionOf(plan, game).instruction;
  cards.draw({
    game: game.label,
    cards: statesOf(game).map((state, position) => (state === "unseen" ? { state } : { state, ...faces[position] })),
    columns: game.columns,
    begun: game.flips.length > 0,
    samples: samplesFor(pairs),
    ending: finished ? `All ${pairs} pairs in ${moves} moves!` : "",
  });
  byId("results").hidden = !finished;
  byId("review").innerHTML = finished ? reviewHtml(plan, game) : "";
  if (missed.length && missTurnedBack !== momentOf(game)) {
    pause = setTimeout(() => {
      missTurnedBack = momentOf(game);
      draw();
    }, PAUSE);
  }
}

function drawStart(pupil) {
  const { name, instruction, pairs } = plan.conditions[conditionFor(plan, pupil, pupil.games.length).condition];
  byId("start-heading").textContent = `Game ${pupil.games.length + 1} of ${gamesInAll}${name && `: ${name}`}`;
  byId("start-instruction").textContent = instruction;
  byId("start-pairs").textContent = pairs;
}

function drawEnd(pupil) {
  byId("scores").replaceChildren();
  pupil.games.forEach((game, index) => {
    const { name, perfect } = conditionOf(plan, game);
    const row = add(byId("scores"), "tr");
    for (const textContent of [`${index + 1}${name && `: ${name}`}`, replay(game).moves, perfect]) {
      add(row, "td", { textContent });
    }
  });
}

function screenFor(pupil) {
  if (!pupil) return "welcome";
  if (openGame(pupil)) return "game";
  return pupil.games.length < gamesInAll ? "start" : "end";
}

function drawFrame(pupil, screen) {
  const game = openGame(pupil);
  const where = game ? [`game ${pupil.games.length} of ${gamesInAll}`, conditionOf(plan, game).name] : [];
  byId("who").textContent = [pupil?.name, ...where].filter(Boolean).join(" · ");
  byId("not-kept").hidden = register.isKept;
  byId("menu").hidden = !pupil;
  byId("hand-in").hidden = !pupil?.games.some((played) => played.flips.length);
  byId("log-text").value = pupil && byId("copying").open ? logText(plan, pupil) : "";
  for (const button of document.querySelectorAll("[data-next]")) {
    button.textContent = pupil?.games.length < gamesInAll ? "Next game" : "Finish";
  }
  for (const section of document.querySelectorAll("main > section")) section.hidden = section.id !== screen;
  document.body.dataset.screen = screen;
}

function draw() {
  clearTimeout(pause);
  const pupil = currentPupil();
  const screen = screenFor(pupil);
  drawFrame(pupil, screen);
  if (screen === "start") drawStart(pupil);
  if (screen === "game") drawGame(openGame(pupil));
  if (screen === "end") drawEnd(pupil);
  if (screenShown && screen !== screenShown) {
    scrollTo(0, 0);
    byId("saved").textContent = "";
    byId("erasing").open = byId("sure").checked = false;
    byId("erase").disabled = true;
    if (screen === "game") cards.focus();
    else byId(screen).querySelector("[tabindex='-1']").focus();
  }
  screenShown = screen;
}

function signIn(isComingBack) {
  const form = byId("sign-in");
  const name = form.nickname.value.normalize().replace(/[\s\p{Cc}]+/gu, " ").trim();
  if (!name) form.nickname.value = "";
  if (!form.reportValidity()) return;
  register.refresh();
  const isTaken = register.named(name)?.games.length > 0;
  byId("taken").hidden = !isTaken || isComingBack;
  if (isTaken && !isComingBack) return;
  change(() => {
    if (!isTaken) {
      const others = register.pupils.filter((pupil) => pupil !== register.named(name));
      register.pupils = [...others, { name, number: Number(form.number?.value) || null, games: [] }];
    }
    register.current = name;
  });
  form.reset();
}

function logFile() {
  register.refresh();
  const pupil = currentPupil();
  const name = pupil.name.replace(/[^\p{L}\p{M}\p{N}\p{So}]+/gu, "_");
  const stem = ["memgame", name, pupil.number].filter(Boolean).join("-");
  return new File([`\ufeff${logText(plan, pupil)}`], `${stem}.csv`, { type: "text/csv" });
}

function saveLog() {
  const file = logFile();
  const link = add(document.body, "a", { href: URL.createObjectURL(file), download: file.name });
  link.click();
  link.remove();
  byId("saved").textContent = `Look for ${file.name} among your downloads.`;
}

async function shareLog() {
  try {
    await navigator.share({ files: [logFile()] });
  } catch (error) {
    if (error.name !== "AbortError") byId("saved").textContent = "Sharing is not allowed here. Save the log instead.";
  }
}

function switchTheme() {
  const root = document.documentElement;
  const isDark = getComputedStyle(root).colorScheme === "dark";
  root.dataset.theme = isDark ? "light" : "dark";
}

// A learning platform may forbid forms, so this one is never submitted.
byId("enter").onclick = (event) => {
  event.preventDefault();
  signIn(false);
};
byId("come-back").onclick = () => signIn(true);
byId("sign-in").oninput = () => (byId("taken").hidden = true);
byId("deal").onclick = () => change((pupil) => screenFor(pupil) === "start" && pupil.games.push(nextGame(plan, pupil)));
for (const button of document.querySelectorAll("[data-next]")) {
  button.onclick = () => change((pupil) => pupil?.games.forEach((game) => (game.closed = replay(game).finished)));
}
byId("to-review").onclick = () => {
  byId("results-heading").focus({ preventScroll: true });
  byId("results").scrollIntoView({ behavior: "smooth" });
};
byId("save").onclick = saveLog;
byId("share").onclick = shareLog;
byId("share").hidden = !navigator.canShare?.({ files: [new File([""], "log.csv", { type: "text/csv" })] });
byId("copying").ontoggle = () => drawFrame(currentPupil(), screenShown);
byId("log-text").onfocus = () => byId("log-text").select();
byId("leave").onclick = () => change(() => (register.current = null));
byId("sure").onchange = () => (byId("erase").disabled = !byId("sure").checked);
byId("erase").onclick = () => change((pupil) => (register.pupils = register.pupils.filter((other) => other !== pupil)));
byId("theme").onclick = switchTheme;
addEventListener("storage", () => {
  register.refresh();
  draw();
});
draw();
byId("no-script").remove();
