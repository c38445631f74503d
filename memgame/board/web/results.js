// What the page makes of a pupil's games: the review, in the words of feedback.py, and the log.
// It needs fitting.js and solo.js.

function conditionOf(plan, game) {
  return plan.conditions[game.condition];
}

function pairAt(plan, game, position) {
  const [pair] = game.deal[position];
  return plan.stocks[conditionOf(plan, game).stock][pair];
}

// A pair whose two cards are alike is listed with one face. A face that is plain text is listed as that text.
function faceAt(plan, game, position) {
  const [, side] = game.deal[position];
  const faces = pairAt(plan, game, position);
  const face = faces[side] ?? faces[0];
  return typeof face === "string" ? { name: face, picture: "", spoken: face } : face;
}

function filled(form, blanks) {
  return form.replace(/\{(\w+)\}/g, (_, name) => blanks[name]);
}

function escaped(text) {
  return text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

function lapseItem(plan, game, { kind, cards, move, seen }) {
  const { parts, sentences } = plan.feedback;
  const blanks = { move, seen };
  let marks = "";
  cards.forEach((position, index) => {
    const role = ["card", "partner"][index];
    const { name, picture, spoken } = faceAt(plan, game, position);
    const place = rowAndColumn(position, game.columns);
    const face = { role: `the-${role}`, name: escaped(picture ? spoken : name), picture };
    blanks[role] = filled(picture ? parts.picture : parts.word, face);
    blanks[`${role}_place`] = filled(parts.place, place);
    marks += filled(parts.mark, { role: `the-${role}`, ...place });
  });
  const rows = Math.ceil(game.deal.length / game.columns);
  return filled(parts.item, { rows, columns: game.columns, marks, text: filled(sentences[kind], blanks) });
}

function reviewHtml(plan, game) {
  const { parts, headings } = plan.feedback;
  const { moves, lapses } = replay(game);
  const pairs = game.deal.length / 2;
  const { pieces, wordings } = plan.comparisons[pairs];
  const comparison = (wordings[moves - pairs] ?? wordings.at(-1)).map((piece) => pieces[piece]).join("");
  const lists = [];
  for (const [kind, heading] of headings) {
    const items = lapses.filter((lapse) => lapse.kind === kind).map((lapse) => lapseItem(plan, game, lapse));
    const blanks = { open: lists.length ? "" : " open", heading, count: items.length, items: items.join("") };
    if (items.length) lists.push(filled(parts.list, blanks));
  }
  return `<div class="memgame-feedback">${filled(comparison, { moves })}${lists.join("") || parts.flawless}</div>`;
}

// A cell that a spreadsheet will not run as a formula. `read_log` takes the added mark off again.
function csvCell(value) {
  const text = String(value).replace(/^(?='*[=+\-@])/, "'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function logRow(plan, pupil, game, [position, time], number) {
  const names = pairAt(plan, game, position).map((face) => face.name ?? face);
  return {
    player: pupil.name,
    condition: conditionOf(plan, game).name,
    game: game.label,
    pairs: game.deal.length / 2,
    move: moveOf(number),
    position,
    face: faceAt(plan, game, position).name,
    pair: names.join(" + "),
    mover: "player",
    time: new Date(time).toISOString().replace("Z", "+00:00"),
    ...rowAndColumn(position, game.columns),
  };
}

// All of a pupil's flips, in the stored format.
function logText(plan, pupil) {
  const rows = pupil.games.flatMap((game) => game.flips.map((flip, number) => logRow(plan, pupil, game, flip, number)));
  const lines = [plan.header, ...rows.map((row) => plan.header.map((column) => row[column]))];
  return lines.map((cells) => `${cells.map(csvCell).join(",")}\r\n`).join("");
}
