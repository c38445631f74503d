// The one-player game, for the page, which has no Python. The tests replay its games on the card table.
//
// A game is its deal and its flips. `deal` has a [pair, side] for each position, and `flips` a [position, time] for each.

// A text as a whole number below 2 ** 32 (FNV-1a, with its bits then mixed).
function hashOf(text) {
  let hash = 0x811c9dc5;
  for (const letter of text) hash = Math.imul(hash ^ letter.codePointAt(0), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}

// Like Math.random, but the same numbers for the same text.
function seededRandom(text) {
  let draws = 0;
  return () => hashOf(`${draws++} ${text}`) / 2 ** 32;
}

function shuffled(items, random) {
  const result = [...items];
  for (let last = result.length - 1; last > 0; last--) {
    const other = Math.floor(random() * (last + 1));
    [result[last], result[other]] = [result[other], result[last]];
  }
  return result;
}

function dealOf(pairs, pairsInStock, random) {
  const inPlay = shuffled(Array(pairsInStock).keys(), random).slice(0, pairs);
  return shuffled(inPlay.flatMap((pair) => [[pair, 0], [pair, 1]]), random);
}

// Where a game stands, and each flip in it that perfect memory would not have made.
function replay({ deal, flips }) {
  const partnerOf = (card) => deal.findIndex(([pair], other) => pair === deal[card][0] && other !== card);
  const lastSeen = new Map(); // For each seen card that is still on the table, the move in which it last showed.
  const matched = new Set();
  const lapses = [];
  let faceUp = null;
  let missed = [];

  function lapseIn(position) {
    if (faceUp === null) {
      const known = [...lastSeen.keys()].filter((card) => lastSeen.has(partnerOf(card)));
      if (known.includes(position)) return null;
      if (known.length) return { kind: "pair", cards: [Math.min(...known), partnerOf(Math.min(...known))] };
    } else if (lastSeen.has(partnerOf(faceUp))) {
      return position === partnerOf(faceUp) ? null : { kind: "partner", cards: [faceUp, partnerOf(faceUp)] };
    }
    const isLastPair = matched.size === deal.length - 2; // Its cards match in either order.
    return lastSeen.has(position) && !isLastPair ? { kind: "repeat", cards: [position] } : null;
  }

  flips.forEach(([position], number) => {
    const move = moveOf(number);
    const lapse = lapseIn(position);
    if (lapse) lapses.push({ ...lapse, move, seen: lastSeen.get(lapse.cards.at(-1)) });
    lastSeen.set(position, move);
    missed = [];
    if (faceUp === null) {
      faceUp = position;
      return;
    }
    if (position === partnerOf(faceUp)) {
      for (const card of [faceUp, position]) {
        matched.add(card);
        lastSeen.delete(card);
      }
    } else {
      missed = [faceUp, position];
    }
    faceUp = null;
  });
  const moves = Math.floor(flips.length / 2);
  return { faceUp, missed, matched, lapses, moves, finished: matched.size === deal.length };
}

// The move, from 1, to which a flip belongs. Flips count from 0.
function moveOf(flip) {
  return Math.floor(flip / 2) + 1;
}
