// The backward pass over a box's move table, which the engine wrote. See lookup.py for its layout.
//
// A board is an integer with a bit for each open tile. Its cost is minus its chance of a win or of
// a target, or else its mean score, so that lower is better for every aim.
const BLOCK = 256; // boards in a row, which differ only in their lowest bits
const TIE = 1e-13; // costs this close, relative to their size, are equal

// Least cost first. Those that tie keep their order, in which the highest tiles and all the dice come first.
function ranked(choices, costOf) {
  const left = [...choices], order = [];
  while (left.length) {
    const least = Math.min(...left.map(costOf));
    order.push(...left.splice(left.findIndex((choice) => costOf(choice) <= least + TIE * Math.abs(least)), 1));
  }
  return order;
}

// A number to two decimals, or more if `digits` significant ones need them.
function figures(value, digits, places = 2) {
  if (value >= 1e12 || (value && value < 1e-12)) return value.toPrecision(3);
  const needed = value ? digits - 1 - Math.floor(Math.log10(value)) : 0;
  return value.toFixed(Math.max(places, needed)).replace(/\B(?=(\d{3})+\.)/g, ",");
}

// It never rounds to 0% or 100% unless it is.
function percent(value) {
  if (value === 0 || value >= 100) return `${Math.min(value, 100)}%`;
  return `${figures(value, 2, Math.max(2, -Math.floor(Math.log10(100 - value + 1e-13))))}%`;
}

// With a target, the aim is the scoring, and `low` is the same box solved for the lowest mean score.
function solve(box, aim, target = null, low = null) {
  const { start, first, counts } = box, chances = box.chances.map((odds) => Float64Array.from(odds));
  const toWin = aim === "win", scoring = toWin ? "sum" : aim, isChance = toWin || target !== null;
  const tiles = box.rows.flat().sort((a, b) => parseInt(a[0]) - parseInt(b[0]));
  const [moves, guards, offerOf, fronts, backs] = [box.moves, box.guards, box.offers, box.fronts, box.backs].map((list) => Int32Array.from(list));
  const digits = Uint8Array.from(box.allowed);
  const costs = new Float64Array(start + 1), allowed = new Uint8Array(start + 1);

  function score(board) {
    if (scoring === "digits") return tiles.filter((tile) => !tile[1] || tile[1] & board).map((tile) => parseInt(tile[0])).join("") || 0;
    const points = box.points[scoring];
    let total = points[0];
    for (let place = 1; place < points.length; place++) total += points[place] * ((board >> (place - 1)) & 1);
    return total;
  }

  // No back tile is shut behind an open front tile.
  function possible(board) {
    for (let n = 0; n < fronts.length; n++) if (board & fronts[n] && !(board & backs[n])) return false;
    return true;
  }

  const legal = (board, m) => (board & guards[m]) === moves[m] && (board !== start || (moves[m] & first) !== 0);

  // Fills `means`: for each number of dice, the mean over its throws of the best of these moves.
  const best = new Float64Array(chances[0].length), means = new Float64Array(counts.length);
  function weigh(board, candidates) {
    for (let offer = 0; offer < best.length; offer++) best[offer] = Infinity;
    for (let n = 0; n < candidates.length; n++) {
      const m = candidates[n];
      if (legal(board, m) && costs[board ^ moves[m]] < best[offerOf[m]]) best[offerOf[m]] = costs[board ^ moves[m]];
    }
    const stuck = toWin ? (board || box.stuck ? 0 : -1) : target === null ? Number(score(board)) : Number(score(board)) <= target ? -1 : 0;
    for (let row = 0; row < means.length; row++) {
      let total = 0;
      for (let offer = 0; offer < best.length; offer++) total += chances[row][offer] * (best[offer] === Infinity ? stuck : best[offer]);
      means[row] = total;
    }
  }

  // A block of boards need only try the moves that fit the bits that they share.
  const spare = new Int32Array(moves.length);
  function fitting(block) {
    let found = 0;
    for (let m = 0; m < moves.length; m++) if (((block & guards[m]) ^ moves[m]) < BLOCK) spare[found++] = m;
    return spare.subarray(0, found);
  }

  // Every move leaves a lower board, so go up from 0.
  for (let block = 0, place = 0; block <= start; block += BLOCK) {
    const candidates = fitting(block);
    for (let board = block; board < block + BLOCK && board <= start; board++) {
      if (!possible(board)) continue;
      const may = (allowed[board] = digits[place++]);
      weigh(board, candidates);
      costs[board] = Math.min(may & 1 ? means[0] : Infinity, may & 2 ? means[1] : Infinity);
    }
  }

  const every = Int32Array.from(moves.keys());
  const steady = (value) => Number(Math.abs(value).toPrecision(12));
  // Once a target is certain or out of reach, the choices that tie go by the lowest mean score.
  const settled = (cost) => (target === null ? "" : { 0: "out of reach", 1: "certain" }[steady(cost)] ?? "");
  return {
    ...box, aim, target, low, scoring, tiles, score, costs, settled,
    has: (board) => allowed[board] > 0,
    show: (cost) => (isChance ? percent(steady(100 * cost)) : figures(steady(cost), 1)),
    // The [count, cost] of each number of dice that may be thrown, best first.
    dice(board) {
      weigh(board, every);
      const costOf = (count) => means[counts.indexOf(count)];
      const choices = settled(costs[board]) ? low.dice(board).map(([count]) => count) : counts.filter((_, row) => (allowed[board] >> row) & 1);
      return ranked(choices, costOf).map((count) => [count, costOf(count)]);
    },
    // The boards that an offer's moves leave, best first.
    lefts(board, offer) {
      const costOf = (left) => costs[left];
      const found = ranked(every.filter((m) => offerOf[m] === offer && legal(board, m)).map((m) => board ^ moves[m]), costOf);
      return found.length && settled(costOf(found[0])) ? ranked(low.lefts(board, offer), costOf) : found;
    },
  };
}
