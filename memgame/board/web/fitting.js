// Fits a grid of cards to a screen, and a face to a card. A word is never broken. All lengths are in CSS pixels.

const GAP = 6;
const INSET = 4; // A card's border and padding, on each side.
const SMALLEST_CARD = 44; // What a finger can be sure to hit.
const ROOMY_CARD = 56;
const ROOMY_PICTURE = 120;
const SMALLEST_TEXT = 12;
const ROOMY_TEXT = 16;
const LARGEST_TEXT = 24;
const LINE_HEIGHT = 1.2;
const FONT = 'Roboto, "Helvetica Neue", Arial, sans-serif'; // Narrow, and much alike on every device.
const MOST_COLUMNS = 12;

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `500 100px ${FONT}`;
const widths = new Map();

// The width of some text at a size of 1. Small letters are drawn a little wider than they measure.
function widthOf(text) {
  if (!widths.has(text)) widths.set(text, (1.04 * ruler.measureText(text).width) / 100);
  return widths.get(text);
}

function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}

// Where a card is drawn, counting from 1 at the top left.
function rowAndColumn(position, columns) {
  return { row: Math.floor(position / columns) + 1, column: (position % columns) + 1 };
}

function linesOf(text, size, cardWidth) {
  const lines = [];
  for (const word of text.split(" ")) {
    const joined = `${lines.at(-1)} ${word}`;
    if (lines.length && size * widthOf(joined) <= cardWidth - 2 * INSET) lines[lines.length - 1] = joined;
    else lines.push(word);
  }
  return lines;
}

function heightOf(lines, size) {
  return lines.length * LINE_HEIGHT * size + 2 * INSET;
}

// A symbol, a letter or a small number, which can fill its card.
function isSign(text) {
  return widthOf(text) <= 1.6 && !/\p{L}{2}| /u.test(text);
}

// The largest size at which the text fits on the card, and its lines at that size.
function letteringFor(text, { width, height }) {
  const largest = isSign(text) ? Math.floor(0.55 * Math.min(width, height)) : LARGEST_TEXT;
  for (let size = largest; ; size--) {
    const lines = linesOf(text, size, width);
    const fitsAcross = lines.every((line) => size * widthOf(line) <= width - 2 * INSET);
    if ((fitsAcross && heightOf(lines, size) <= height) || size === 1) return { size, lines };
  }
}

// The size of the cards, with so many in a row. They spill out of the room before they become too small to use.
// `samples` are texts as long as the faces. That of a picture is empty.
function shapeWith(columns, count, samples, room) {
  const rows = Math.ceil(count / columns);
  const phrases = samples.filter((text) => !isSign(text));
  const longestWord = Math.max(0, ...phrases.flatMap((text) => text.split(" ").map(widthOf)));
  const longestPhrase = Math.max(0, ...phrases.map(widthOf));

  const narrowest = Math.ceil(Math.max(SMALLEST_CARD, longestWord * SMALLEST_TEXT + 2 * INSET));
  const hasPictures = samples.includes("");
  const largest = hasPictures ? 150 : 112;
  const widest = Math.max(largest, Math.max(longestWord, longestPhrase / 3) * (ROOMY_TEXT + 2) + 2 * INSET);
  let width = clamp(Math.floor((room.width + GAP) / columns) - GAP, narrowest, Math.ceil(widest));

  const heights = phrases.map((text) => heightOf(linesOf(text, SMALLEST_TEXT, width), SMALLEST_TEXT));
  const lowest = Math.ceil(Math.max(SMALLEST_CARD, ...heights));
  const height = clamp(Math.floor((room.height + GAP) / rows) - GAP, lowest, Math.min(width, largest));
  if (!phrases.length) width = height;

  const spill = (cards, size, space) => Math.max(0, cards * (size + GAP) - GAP - space) / space;
  const sizes = phrases.map((text) => letteringFor(text, { width, height }).size);
  const roomy = hasPictures ? ROOMY_PICTURE : ROOMY_CARD;
  const ease = Math.min(1, width / roomy, height / roomy, ...sizes.map((size) => size / ROOMY_TEXT));
  const sideways = spill(columns, width, room.width);
  return { columns, width, height, ease, sideways, downward: spill(rows, height, room.height) };
}

// The number of columns that is easiest to play with. Where the usual number does well, it stays.
function bestColumns(usual, count, samples, room) {
  function merit(columns) {
    const { ease, sideways, downward } = shapeWith(columns, count, samples, room);
    const scrolling = (sideways ? 100 + sideways : 0) + (downward ? 0.25 + downward : 0);
    const untidiness = (count % columns ? 0.1 : 0) + (columns === 1 || columns === count ? 0.3 : 0);
    const strangeness = columns === usual ? 0 : 0.1 + 0.01 * Math.abs(columns - usual);
    return ease - scrolling - untidiness - strangeness;
  }
  const choices = Array.from({ length: Math.min(count, MOST_COLUMNS) }, (_, index) => index + 1);
  const merits = choices.map(merit);
  return choices[merits.indexOf(Math.max(...merits))];
}
