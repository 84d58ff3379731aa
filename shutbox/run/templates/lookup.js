// Shows what the engine wrote in `box`. Nothing here knows the rules.
//
// A position is { board, count, faces, picked }: the open tiles, the number of dice, the faces tapped
// so far, and the tiles tapped towards a move. It lives in the address, and the earlier ones in the
// browser's history, so that both outlast a reload.
const $ = (id) => document.getElementById(id);
const PIPS = ["", "4", "26", "246", "0268", "02468", "023568"];
const ACROSS = 10; // tiles that fit a phone
const DOUBLE_TAP = { milliseconds: 600, pixels: 30 };
const FRAMED = self !== top; // then Back belongs to the page around this one
const CARRIED = "&carried"; // marks a step taken on the other aim's page, which Back would return to
const tiles = box.rows.flat().sort((a, b) => parseInt(a[0]) - parseInt(b[0]));

const namesOf = (bits) => tiles.filter(([, bit]) => bit & bits).map(([name]) => name);
const diceWords = (n) => ({ 1: "one die", 2: "two dice" })[n] ?? `${n} dice`;
const fresh = (board) => ({ board, count: box.boards[board][1][0][0], faces: [], picked: 0 });

// A corrected board keeps the faces that were tapped, if it may throw that many dice.
function withBoard({ count, faces }, board) {
  const kept = faces.some(Boolean) && box.boards[board][1].some(([n]) => n === count);
  return kept ? { board, count, faces, picked: 0 } : fresh(board);
}

function addressOf({ board, count, faces, picked }) {
  const parts = [`open=${namesOf(board)}`, `dice=${count}`];
  if (faces.some(Boolean)) parts.push(`throw=${faces.map((face) => face || "")}`);
  if (picked) parts.push(`picked=${namesOf(picked)}`);
  return `#${parts.join("&")}`;
}

// The position in the address, or null if it holds none that these rules allow.
function positionOf(address) {
  const given = new URLSearchParams(address.slice(1));
  if (!address.slice(1)) return fresh(box.start);
  const list = (name) => (given.get(name) ? given.get(name).split(",") : []);
  const bits = (name) => list(name).reduce((all, tile) => all | (tiles.find(([n]) => n === tile)?.[1] ?? -1), 0);
  const board = bits("open"), faces = list("throw").map(Number);
  if (!given.has("open") || !box.boards[board]) return null;
  const count = Number(given.get("dice") ?? (faces.length || fresh(board).count));
  const fits = box.boards[board][1].some(([n]) => n === count) && faces.length <= count;
  if (!fits || faces.some((face) => face !== 0 && !box.faces.includes(face))) return null;
  return { board, count, faces, picked: bits("picked") & board };
}

// One of four states, and with a whole throw the boards that its moves leave.
function judge({ board, count, faces }) {
  if (!board && !box.stuck) return { state: "won" };
  const thrown = faces.filter(Boolean).sort((a, b) => a - b);
  if (thrown.length < count) return { state: "before" };
  const lefts = box.boards[board][2][box.offers[thrown.join(" ")]];
  if (!lefts) return { state: "before", fault: "These dice cannot make that throw." };
  return { state: lefts.length ? "choosing" : "lost", lefts, thrown: thrown.join("+") };
}

// The whole URL is given: JupyterLab shows the page from a blob: address, where a relative one throws.
function record(how, earlier, position) {
  history[how](earlier, "", location.href.split("#")[0] + addressOf(position));
}

// Every tap is a step for Undo, and every new board is one for Back.
function go(from, to) {
  if (addressOf(to) === addressOf(from)) return;
  const earlier = [...(history.state ?? []).slice(-500), addressOf(from)];
  record(FRAMED || to.board === from.board ? "replaceState" : "pushState", earlier, to);
  draw();
}

// To take back a new board is to go Back, or Back would then lead to the future.
let goingBack = false;
function undo() {
  if (goingBack) return;
  const earlier = [...history.state], address = earlier.pop();
  goingBack = !FRAMED && !address.endsWith(CARRIED) && positionOf(address).board !== positionOf(location.hash).board;
  if (goingBack) return history.back();
  record("replaceState", earlier, positionOf(address));
  draw();
}

// The other aim has a page and a history of its own, so the link to it carries the steps for Undo.
function withSteps() {
  const steps = (history.state ?? []).map((address) => `&undo=${encodeURIComponent(address)}`);
  return location.hash + steps.join("");
}

function takeSteps() {
  const now = positionOf(location.hash), steps = new URLSearchParams(location.hash.slice(1)).getAll("undo");
  const earlier = steps.map(positionOf).filter(Boolean).map((step) => addressOf(step) + CARRIED);
  if (now && steps.length) record("replaceState", earlier, now);
}

// Playing a move changes what lies under the finger, so a second tap in the same place is dropped.
let lastMove = null;
document.addEventListener("click", (tap) => {
  const near = lastMove && Math.hypot(tap.clientX - lastMove.clientX, tap.clientY - lastMove.clientY) < DOUBLE_TAP.pixels;
  if (near && tap.detail && tap.timeStamp - lastMove.timeStamp < DOUBLE_TAP.milliseconds) {
    tap.preventDefault();
    tap.stopPropagation();
  } else lastMove = null;
}, true);

function play(now, left, tap) {
  lastMove = tap;
  go(now, fresh(left));
  if ($("tiles").getBoundingClientRect().top < $("bar").offsetHeight) scrollTo(0, 0);
}

function tapTile(now, { state, lefts, thrown }, name, bit, tap) {
  if (state !== "choosing") {
    if (box.boards[now.board ^ bit]) go(now, withBoard(now, now.board ^ bit));
    else $("advice").textContent = "A back tile can only be shut while the tile below it is shut.";
    return;
  }
  if (!(now.board & bit)) {
    $("advice").textContent = `Tile ${name} is already shut. To change the board, undo the throw.`;
    return;
  }
  const picked = now.picked ^ bit, fitting = lefts.filter((left) => !(left & picked));
  if (!fitting.length) $("advice").textContent = `No move for ${thrown} shuts ${namesOf(picked).join(" and ")}.`;
  else if (fitting.length === 1 && fitting[0] === (now.board ^ picked)) play(now, fitting[0], tap);
  else go(now, { ...now, picked });
}

function button(parent, id, text, pressed, action) {
  const made = Object.assign(document.createElement("button"), { id, textContent: text, onclick: action });
  if (pressed !== null) made.setAttribute("aria-pressed", pressed);
  return parent.appendChild(made);
}

function row(parent, label) {
  const made = Object.assign(document.createElement("div"), { className: "row" });
  made.setAttribute("role", "group");
  made.setAttribute("aria-label", label);
  return parent.appendChild(made);
}

function pips(face) {
  const dots = [...PIPS[face]].map((n) => `<circle cx="${2 + 3 * (n % 3)}" cy="${2 + 3 * Math.floor(n / 3)}" r="1.1"/>`);
  return `<svg viewBox="0 0 10 10" aria-hidden="true">${dots.join("")}</svg>`;
}

// A long box is cut into equal lengths, each back tile staying behind its front tile.
function drawTiles(now, verdict) {
  const length = box.rows[0].length, across = Math.ceil(length / Math.ceil(length / ACROSS));
  $("tiles").style.setProperty("--across", across);
  for (let first = 0; first < length; first += across) {
    for (const tilesOfRow of box.rows) {
      const group = row($("tiles"), "Tiles; a pressed one is open");
      for (const [name, bit] of tilesOfRow.slice(first, first + across)) {
        const open = !bit || (now.board & bit) > 0;
        const made = button(group, `tile-${name}`, name, open, (tap) => tapTile(now, verdict, name, bit, tap));
        made.classList.toggle("picked", (now.picked & bit) > 0);
        made.disabled = !bit;
      }
    }
  }
}

function drawThrow(now) {
  const choices = box.boards[now.board][1];
  for (const [count, value] of choices.length > 1 ? choices : []) {
    const words = `With ${diceWords(count)}: ${value}`;
    const change = () => go(now, { ...now, count, faces: now.faces.slice(0, count), picked: 0 });
    button($("counts"), `count-${count}`, words, count === now.count, change);
  }
  for (let die = 0; die < now.count; die++) {
    const group = row($("throw"), `Die ${die + 1}`);
    for (const face of box.faces) {
      const faces = Object.assign([...now.faces], { [die]: face });
      const made = button(group, `die-${die + 1}-${face}`, face, now.faces[die] === face, () => go(now, { ...now, faces, picked: 0 }));
      made.setAttribute("aria-label", `Die ${die + 1} shows ${face}`);
      if (box.faces.at(-1) <= 6) made.innerHTML = pips(face);
    }
  }
}

function drawMoves(now, lefts) {
  for (const left of lefts.filter((left) => !(left & now.picked))) {
    const words = `Shut ${namesOf(now.board ^ left).join("+")} `;
    const made = button($("moves"), `move-${left}`, words, null, (tap) => play(now, left, tap));
    made.appendChild(document.createElement("span")).textContent = box.boards[left][0];
    made.classList.toggle("best", left === lefts[0]);
  }
}

// What each state says: of the game, and of what to do next.
const WORDS = {
  before({ board, count }, { fault }) {
    const [value, choices] = box.boards[board], tie = choices[0][1] === choices[1]?.[1];
    const dice = tie ? "Either number of dice will do." : `Throw ${diceWords(choices[0][0])}.`;
    return [`From here you ${box.outlook} ${value}. ${dice}`, fault ?? `Tap ${count > 1 ? "a face for each die" : "its face"}.`];
  },
  choosing({ board, picked }, { lefts, thrown }) {
    const best = `The best move is ${namesOf(board ^ lefts[0]).join("+")}; then you ${box.outlook} ${box.boards[lefts[0]][0]}.`;
    return [`You threw ${thrown}. ${best}`, picked ? `The moves with ${namesOf(picked).join(" and ")}:` : "Tap a move, or its tiles."];
  },
  lost: ({ board }, { thrown }) => [
    `The game is lost, with a score of ${box.scores[board]} (by ${box.scoring}).`,
    `No move for ${thrown}. Undo, or start a new game.`,
  ],
  won: () => ["You have shut the box! The game is won, with a score of 0.", ""],
};

function draw() {
  const focused = document.activeElement.id, read = positionOf(location.hash);
  const now = read ?? fresh(box.start), verdict = judge(now);
  for (const id of ["tiles", "counts", "throw", "moves"]) $(id).replaceChildren();
  document.querySelector("main").dataset.state = verdict.state;
  [$("state").textContent, $("advice").textContent] = WORDS[verdict.state](now, verdict);
  if (!read) $("advice").textContent = "That address is no position of this box, so here is a new game.";
  drawTiles(now, verdict);
  if (verdict.state !== "won") drawThrow(now);
  if (verdict.state === "choosing") drawMoves(now, verdict.lefts);
  for (const link of document.querySelectorAll("a.aim")) link.hash = withSteps();
  $("undo").disabled = !history.state?.length;
  $("again").onclick = () => go(now, fresh(box.start));
  if (focused) ($(focused) && !$(focused).disabled ? $(focused) : $("throw").querySelector("button") ?? $("again")).focus({ preventScroll: true });
}

$("undo").onclick = undo;
addEventListener("popstate", () => {
  goingBack = false;
  draw();
});
takeSteps();
draw();
