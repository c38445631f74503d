// Who has played the page in this browser, and what each of them plays next. It needs solo.js.

const STORED_FORMAT = 1;

// The pupils are kept in the browser's storage, and read afresh for each change, in case another tab has played on.
function makeRegister(key) {
  const register = { pupils: [], current: null, isKept: true };

  function load() {
    try {
      const stored = JSON.parse(localStorage.getItem(key));
      if (stored?.format === STORED_FORMAT) Object.assign(register, { pupils: stored.pupils, current: stored.current });
    } catch {
      register.isKept = false;
    }
  }

  function save() {
    try {
      const { pupils, current } = register;
      localStorage.setItem(key, JSON.stringify({ format: STORED_FORMAT, pupils, current }));
      register.isKept = true;
    } catch {
      register.isKept = false;
    }
  }

  register.refresh = () => register.isKept && load();
  register.named = (name) => register.pupils.find((pupil) => pupil.name.toLowerCase() === name?.toLowerCase());
  register.change = (edit) => {
    register.refresh();
    edit(register.named(register.current));
    save();
  };
  register.change(() => {}); // Finds out at once whether anything can be kept.
  return register;
}

// A round has one game in each condition. Pupils take the orders in turn, and move on by one order in each round.
function conditionFor(plan, pupil, gamesPlayed) {
  const round = Math.floor(gamesPlayed / plan.conditions.length);
  const start = pupil.number ? pupil.number - 1 : hashOf(pupil.name.toLowerCase());
  const order = plan.orders[(start + round) % plan.orders.length];
  return { round, condition: order[gamesPlayed % plan.conditions.length] };
}

// The same form as the board's labels, by which the reader knows a game that is handed in twice.
function newLabel() {
  const moment = new Date().toISOString().replace(/[-:]/g, "").replace("T", "-").slice(0, 15);
  const bytes = crypto.getRandomValues(new Uint8Array(3));
  return `${moment}-${[...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

function nextGame(plan, pupil) {
  const { round, condition } = conditionFor(plan, pupil, pupil.games.length);
  const { pairs, stock, columns } = plan.conditions[condition];
  const random = plan.seed === null ? Math.random : seededRandom(`${plan.seed} ${condition} ${round}`);
  const deal = dealOf(pairs, plan.stocks[stock].length, random);
  return { label: newLabel(), condition, deal, columns, flips: [], closed: false };
}
