// Shows what the engine wrote in `box`. Nothing here knows the rules.
const $ = (id) => document.getElementById(id);
const PIPS = ["", "4", "26", "246", "0268", "02468", "023568"];
const tiles = box.rows.flat().sort((a, b) => parseInt(a[0]) - parseInt(b[0]));
const earlier = [];
let board = box.start, count = null, faces = [], chosen = false;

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

function moveTo(next, keepThrow) {
  earlier.push([board, count, faces]);
  [board, chosen] = [next, false];
  if (!keepThrow) [count, faces] = [null, []];
  draw();
}

function pips(face) {
  const dots = [...PIPS[face]].map((n) => `<circle cx="${2 + 3 * (n % 3)}" cy="${2 + 3 * Math.floor(n / 3)}" r="1.1"/>`);
  return `<svg viewBox="0 0 10 10" aria-hidden="true">${dots.join("")}</svg>`;
}

const diceWords = (n) => ({ 1: "one die", 2: "two dice" })[n] ?? `${n} dice`;

function drawThrow(choices) {
  if (!faces.length && !chosen || !choices.some(([n]) => n === count)) count = choices[0][0];
  for (const [n, chance] of choices.length > 1 ? choices : []) {
    button($("counts"), `count-${n}`, `Throw ${diceWords(n)}: ${chance}`, n === count, () => {
      [count, chosen] = [n, true];
      draw();
    });
  }
  for (let die = 0; die < count; die++) {
    const group = row($("throw"), `Die ${die + 1}`);
    for (const face of box.faces) {
      const made = button(group, `die-${die + 1}-${face}`, face, faces[die] === face, () => {
        faces = Object.assign([...faces], { [die]: face });
        draw();
      });
      made.setAttribute("aria-label", `Die ${die + 1} shows ${face}`);
      if (box.faces.at(-1) <= 6) made.innerHTML = pips(face);
    }
  }
}

function drawMoves(offers) {
  const thrown = Array.from({ length: count }, (_, die) => faces[die]);
  if (thrown.includes(undefined)) return "Tap a face for each die.";
  const lefts = offers[box.offers[thrown.sort((a, b) => a - b).join(" ")]];
  if (!lefts) return "These dice cannot make that throw.";
  for (const left of lefts) {
    const move = tiles.filter(([, bit]) => bit & (board ^ left)).map(([name]) => name).join("+");
    const made = button($("moves"), `move-${left}`, `Shut ${move} `, null, () => moveTo(left));
    made.appendChild(document.createElement("span")).textContent = box.boards[left][0];
  }
  return lefts.length ? `You threw ${thrown.join("+")}. The best move comes first.` : "No move: the game is over.";
}

function draw() {
  const focused = document.activeElement.id;
  for (const id of ["tiles", "counts", "throw", "moves", "advice"]) $(id).replaceChildren();
  for (const tilesOfRow of box.rows) {
    const group = row($("tiles"), "Tiles; a pressed one is open");
    for (const [name, bit] of tilesOfRow) {
      const made = button(group, `tile-${name}`, name, !bit || (board & bit) > 0, () => moveTo(board ^ bit, true));
      made.disabled = !bit;
    }
  }
  const [chance, choices, offers] = box.boards[board] ?? [];
  if (!chance) $("state").textContent = "No game leads to these tiles: a back tile is shut behind an open one.";
  else if (!board && !box.stuck) $("state").textContent = "You have shut the box!";
  else {
    const hint = choices.length > 1 && choices[0][1] === choices[1][1] ? "Either number of dice will do." : `Throw ${diceWords(choices[0][0])}.`;
    $("state").textContent = `From here you ${box.outlook} ${chance}. ${hint}`;
    drawThrow(choices);
    $("advice").textContent = drawMoves(offers);
  }
  $("undo").disabled = !earlier.length;
  if (focused) ($(focused) && !$(focused).disabled ? $(focused) : $("throw").querySelector("button") ?? $("again")).focus({ preventScroll: true });
}

$("again").onclick = () => moveTo(box.start);
$("undo").onclick = () => {
  [board, count, faces] = earlier.pop();
  draw();
};
draw();
