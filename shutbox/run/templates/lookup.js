// Shows the best play that `solve` finds for one of BOXES. Nothing here knows the rules.
//
// A position is { game, board, count, faces, picked }: a box solved for an aim, the open tiles, the number
// of dice, the faces tapped so far, and the tiles tapped towards a move. It lives in the address, and the
// earlier ones in the browser's history, so that both outlast a reload.
const $ = (id) => document.getElementById(id);
const PIPS = ["", "4", "26", "246", "0268", "02468", "023568"];
const ACROSS = 10; // tiles that fit a phone
const DOUBLE_TAP = { milliseconds: 600, pixels: 30 };
const FRAMED = self !== top; // then Back belongs to the page around this one

const SCORING = AIMS.find((aim) => aim !== "win"); // by which a target counts
const A_TARGET = /^\d{1,15}$/, FIRST_TARGET = "7";

// The browser would scroll to where the page was when Undo goes Back, and so move it under the finger.
history.scrollRestoration = "manual";

// A box that is too large has a `reason` in place of its table, and just one position.
const games = {};
function gameOf(name, aim, typed) {
  const box = BOXES.find((each) => each.name === name), aimed = aim === "target", target = aimed ? Number(typed) : null;
  if (!box || !(aimed ? A_TARGET.test(typed) : AIMS.includes(aim))) return null;
  const solved = () => (aimed ? solve(box, SCORING, target, gameOf(name, SCORING)) : solve(box, aim));
  return (games[`${name} ${aim} ${target}`] ??= { ...(box.reason ? box : solved()), aim, target });
}

const namesOf = (game, bits) => game.tiles.filter(([, bit]) => bit & bits).map(([name]) => name);
const diceWords = (n) => ({ 1: "one die", 2: "two dice", 3: "three dice" })[n] ?? `${n} dice`;
const mayThrow = ({ game, board }, count) => game.dice(board).some(([n]) => n === count);
const fresh = (game, board = game.start) => ({ game, board, count: game.dice?.(board)[0][0], faces: [], picked: 0 });

// A corrected board, or another aim, keeps the faces that were tapped, if it may throw that many dice.
function corrected(now, changes) {
  const next = { ...now, picked: 0, ...changes };
  return now.faces.some(Boolean) && mayThrow(next, now.count) ? next : fresh(next.game, next.board);
}

function addressOf({ game, board, count, faces, picked }) {
  const parts = [];
  if (game.name !== HOME) parts.push(`box=${game.name}`);
  if (game.aim !== AIMS[0]) parts.push(`aim=${game.aim}`);
  if (game.target !== null) parts.push(`target=${game.target}`);
  if (!game.reason) parts.push(`open=${namesOf(game, board)}`, `dice=${count}`);
  if (faces.some(Boolean)) parts.push(`throw=${Array.from(faces, (face) => face || "")}`);
  if (picked) parts.push(`picked=${namesOf(game, picked)}`);
  return `#${parts.join("&")}`;
}

// The position in the address. If it holds none that its box allows, this is a new game, marked as `unread`.
function positionOf(address) {
  const given = new URLSearchParams(address.slice(1));
  const game = gameOf(given.get("box") ?? HOME, given.get("aim") ?? AIMS[0], given.get("target") ?? FIRST_TARGET);
  const unread = () => ({ ...fresh(game ?? gameOf(HOME, AIMS[0])), unread: true });
  if (!game) return unread();
  if (game.reason) return fresh(game);
  const list = (name) => (given.get(name) ? given.get(name).split(",") : []);
  const bits = (name) => list(name).reduce((all, tile) => all | (game.tiles.find(([n]) => n === tile)?.[1] ?? -1), 0);
  const board = given.has("open") ? bits("open") : game.start, faces = list("throw").map(Number);
  if (!game.has(board)) return unread();
  const count = Number(given.get("dice") ?? (faces.length || fresh(game, board).count));
  const fits = mayThrow({ game, board }, count) && faces.length <= count;
  if (!fits || faces.some((face) => face !== 0 && !game.faces.includes(face))) return unread();
  return { game, board, count, faces, picked: bits("picked") & board };
}

// The state of the game, and with a whole throw the boards that its moves leave.
function judge({ game, board, count, faces }) {
  if (game.reason) return { state: "large" };
  if (!board && !game.stuck) return { state: "won" };
  const thrown = faces.filter(Boolean).sort((a, b) => a - b), offer = game.throws[thrown.join(" ")];
  if (thrown.length < count) return { state: "before" };
  if (offer === undefined) return { state: "before", fault: "These dice cannot make that throw." };
  const lefts = game.lefts(board, offer);
  return { state: lefts.length ? "choosing" : "lost", lefts, thrown: thrown.join("+") };
}

const sameBoard = (one, other) => one.game.name === other.game.name && one.board === other.board;

// The whole URL is given: JupyterLab shows the page from a blob: address, where a relative one throws.
function record(how, earlier, position) {
  history[how](earlier, "", location.href.split("#")[0] + addressOf(position));
}

// Every tap is a step for Undo, and every new board is one for Back.
function go(from, to) {
  if (addressOf(to) === addressOf(from)) return;
  const earlier = [...(history.state ?? []).slice(-500), addressOf(from)];
  record(FRAMED || sameBoard(from, to) ? "replaceState" : "pushState", earlier, to);
  draw();
}

// To take back a new board is to go Back, or Back would then lead to the future.
let goingBack = false;
function undo() {
  if (goingBack) return;
  const earlier = [...history.state], address = earlier.pop();
  goingBack = !FRAMED && !sameBoard(positionOf(address), positionOf(location.hash));
  if (goingBack) return history.back();
  record("replaceState", earlier, positionOf(address));
  draw();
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
  go(now, fresh(now.game, left));
}

function tapTile(now, { state, lefts, thrown }, name, bit, tap) {
  if (state !== "choosing") {
    if (now.game.has(now.board ^ bit)) go(now, corrected(now, { board: now.board ^ bit }));
    else $("advice").textContent = "A back tile can only be shut while the tile below it is shut.";
    return;
  }
  if (!(now.board & bit)) {
    $("advice").textContent = `Tile ${name} is already shut. To change the board, undo the throw.`;
    return;
  }
  const picked = now.picked ^ bit, fitting = lefts.filter((left) => !(left & picked));
  if (!fitting.length) $("advice").textContent = `No move for ${thrown} shuts ${namesOf(now.game, picked).join(" and ")}.`;
  else if (fitting.length === 1 && fitting[0] === (now.board ^ picked)) play(now, fitting[0], tap);
  else go(now, { ...now, picked });
}

// Picked tiles are shut on the real box, so the next throw never reopens them. If they make a move, it is played first.
function tapDice(now, { lefts }, change) {
  if (!now.picked) return go(now, change(now));
  const left = now.board ^ now.picked;
  if (!lefts?.includes(left)) {
    $("advice").textContent = `Finish your move first, or tap ${namesOf(now.game, now.picked).join(" and ")} again to take it back.`;
    return;
  }
  const played = fresh(now.game, left), next = change(played);
  go(now, played);
  if (left && mayThrow(next, next.count)) go(played, next);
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
  const { rows } = now.game, length = rows[0].length, across = Math.ceil(length / Math.ceil(length / ACROSS));
  $("tiles").style.setProperty("--across", across);
  for (let first = 0; first < length; first += across) {
    for (const tilesOfRow of rows) {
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

// Every die and every number of dice always has its place, so that nothing moves.
// While one die is counted the others are spare, and a tap on one of them counts them all.
function drawThrow(now, verdict) {
  const { game } = now, all = game.counts[0], costs = new Map(verdict.state === "won" ? [] : game.dice(now.board));
  for (let die = 0; die < all; die++) {
    const group = row($("throw"), `Die ${die + 1}`), counted = ({ count }) => (die < count ? count : all);
    group.classList.toggle("spare", die >= now.count);
    for (const face of game.faces) {
      const change = (at) => ({ ...at, count: counted(at), faces: Object.assign([...at.faces], { [die]: face }) });
      const made = button(group, `die-${die + 1}-${face}`, face, now.faces[die] === face, () => tapDice(now, verdict, change));
      made.setAttribute("aria-label", `Die ${die + 1} shows ${face}`);
      made.disabled = !costs.has(counted(now));
      if (Math.max(...game.faces) <= 6) made.innerHTML = pips(face);
    }
  }
  for (const count of game.counts.length > 1 ? game.counts : []) {
    // Once the dice have fallen, what each number of them was worth is no longer the game's chance.
    const worth = !costs.has(count) ? ":\nnot now" : verdict.state === "before" ? `:\n${game.show(costs.get(count))}` : "";
    const words = `With ${diceWords(count)}${worth}`;
    const change = () => tapDice(now, verdict, (at) => ({ ...at, count, faces: at.faces.slice(0, count) }));
    button($("counts"), `count-${count}`, words, costs.has(count) && count === now.count, change).disabled = !costs.has(count);
  }
}

// A move that the picked tiles rule out keeps its place.
function drawMoves(now, lefts) {
  const { game } = now;
  for (const left of lefts) {
    const average = game.settled(game.costs[lefts[0]]) && `, average ${game.low.show(game.low.costs[left])}`;
    const made = button($("moves"), `move-${left}`, `Shut ${namesOf(game, now.board ^ left).join("+")} `, null, (tap) => play(now, left, tap));
    made.appendChild(document.createElement("span")).textContent = game.show(game.costs[left]) + average;
    made.classList.toggle("best", left === lefts[0]);
    made.disabled = (left & now.picked) > 0;
  }
}

// The advice of the box's cheat sheet, for this aim.
function drawRemember(game) {
  const [value, steps] = game.advice[game.aim], [ours, best] = [value, game.costs[game.start]].map(game.show);
  $("steps").replaceChildren(...steps.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
  $("achieved").textContent = game.aim === "win"
    ? `Following this advice wins ${ours} of games. Perfect play, with the best moves shown above, wins ${best}.`
    : `Following this advice scores ${ours} on average. The best moves, shown above, score ${best}.`;
}

function outlook(game, cost) {
  if (game.target === null) return `${game.aim === "win" ? "you win" : "your average score is"} ${game.show(cost)}`;
  const settled = game.settled(cost);
  return settled ? `${game.target} or less is ${settled}` : `your chance of ${game.target} or less is ${game.show(cost)}`;
}

const reached = ({ game, board }) => game.target !== null && Number(game.score(board)) <= game.target;

// Where one die is counted and the player may have thrown them all: how to say so.
function ifAll(now) {
  const all = now.game.counts[0];
  return now.count < all && mayThrow(now, all) ? `If you threw ${diceWords(all)}, tap the grey ${all > 2 ? "rows" : "row"} too.` : "";
}

// What each state says: of the game, and of what to do next.
const WORDS = {
  before(now, { fault }) {
    const { game, count } = now, choices = game.dice(now.board), [best, least] = choices[0], cost = new Map(choices).get(count);
    const forLow = game.settled(least) && " for a low score";
    const tie = !forLow && choices[1] && game.show(least) === game.show(choices[1][1]);
    const state = tie ? `From here ${outlook(game, cost)}. Either number of dice will do.`
      : count === best ? `From here ${outlook(game, cost)}. Throw ${diceWords(count)}${forLow}.`
      : `With ${diceWords(count)} ${outlook(game, cost)}. It is better to throw ${diceWords(best)}${forLow}.`;
    return [state, fault ?? `Tap ${count > 1 ? "a face for each die" : "its face"}. ${ifAll(now)}`];
  },
  choosing(now, { lefts, thrown }) {
    const { game, board, picked } = now, names = (bits, joiner) => namesOf(game, bits).join(joiner);
    const best = `The best move${game.settled(game.costs[lefts[0]]) && " for a low score"} is ${names(board ^ lefts[0], "+")}; then ${outlook(game, game.costs[lefts[0]])}.`;
    const next = !picked ? `Tap a move, or its tiles. ${ifAll(now)}`
      : lefts.includes(board ^ picked) ? `To shut just ${names(picked, " and ")}, tap your next throw. Or tap more tiles.`
      : `Tap the rest of a move with ${names(picked, " and ")}.`;
    return [`You threw ${thrown}${ifAll(now) && " with one die"}. ${best}`, next];
  },
  lost(now, { thrown }) {
    const { game } = now, double = game.rows[1] && game.scoring === "sum" ? ", front row double" : "";
    const end = game.target === null ? "the game is lost" : reached(now) ? "you have reached your target" : "you have missed your target";
    const words = `${end}, with a score of ${game.score(now.board)} (by ${game.scoring}${double}).`;
    if (ifAll(now)) return [`If you threw only one die, ${words}`, `No move for ${thrown}. ${ifAll(now)}`];
    return [words[0].toUpperCase() + words.slice(1), `No move for ${thrown}. Undo, or start a new game.`];
  },
  won: ({ game }) => [`You have shut the box! ${game.target === null ? "The game is won" : "You have reached your target"}, with a score of 0.`, ""],
  large: ({ game }) => [`This box is too large. ${game.reason}`, "Choose another box above, or get the same advice from the coach:"],
};

// The field keeps what is being typed. The words beside it say what is being played for.
function drawTarget(now) {
  const { name, target } = now.game, field = $("target");
  document.querySelector("main").dataset.aim = now.game.aim;
  if (target === null) return;
  if (!A_TARGET.test(field.value) || Number(field.value) !== target) field.value = target;
  $("tie").textContent = `That beats a rival's ${target + 1}, and may only tie with ${target}.`;
  field.oninput = () => {
    const game = gameOf(name, "target", field.value.trim());
    if (!game) return ($("tie").textContent = "Type a whole number, 0 or more.");
    go(now, corrected(now, { game, picked: now.picked }));
    drawTarget(positionOf(location.hash));
  };
}

function draw() {
  const focused = document.activeElement.id, now = positionOf(location.hash), { game } = now, verdict = judge(now);
  const scrolled = $("moves").scrollTop;
  for (const id of ["tiles", "counts", "throw", "moves"]) $(id).replaceChildren();
  document.querySelector("main").dataset.state = verdict.state;
  [$("state").textContent, $("advice").textContent] = WORDS[verdict.state](now, verdict);
  if (now.unread) $("advice").textContent = "That address is no position of this box, so here is a new game.";
  [$("box").value, $("aim").value, $("rules").textContent, $("command").textContent] = [game.name, game.aim, game.rules, game.commands?.[game.aim].replace("TARGET", game.target)];
  [$("command").hidden, $("back-row").hidden, $("stuck").hidden] = [!game.reason, !game.rows?.[1], !game.stuck];
  Object.assign($("own"), { hidden: !game.own, textContent: `Your box: ${game.rules}.` });
  $("two-rows").textContent = game.two_rows;
  $("state").classList.toggle("reached", !game.reason && reached(now));
  drawTarget(now);
  if (!game.reason) {
    drawTiles(now, verdict);
    drawThrow(now, verdict);
    if (game.target === null) drawRemember(game);
  }
  if (verdict.state === "choosing") drawMoves(now, verdict.lefts);
  const list = addressOf({ ...now, picked: 0 });
  [$("moves").scrollTop, $("moves").dataset.list] = [list === $("moves").dataset.list ? scrolled : 0, list];
  $("undo").disabled = !history.state?.length;
  $("again").onclick = () => go(now, fresh(game));
  $("box").onchange = () => go(now, fresh(gameOf($("box").value, game.aim, game.target)));
  $("aim").onchange = () => go(now, corrected(now, { game: gameOf(game.name, $("aim").value, A_TARGET.test($("target").value) ? $("target").value : FIRST_TARGET), picked: now.picked }));
  if (focused) ($(focused) && !$(focused).disabled ? $(focused) : $("throw").querySelector(":enabled") ?? $("again")).focus({ preventScroll: true });
}

$("undo").onclick = undo;
addEventListener("popstate", () => {
  goingBack = false;
  draw();
});
draw();
