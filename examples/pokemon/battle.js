// One-on-one battles in @pkmn/sim, which is Pokémon Showdown's simulator. It needs no helper.
const { Battle, Dex, PRNG } = require("@pkmn/sim");

/** Three times in four, the move that should hurt most; otherwise any. */
function choose(side, dice) {
  const [own, rival] = [side.active[0], side.foe.active[0]];
  const open = side.activeRequest.active[0].moves.filter((slot) => !slot.disabled);
  const harm = ({ id }) => {
    const move = Dex.moves.get(id);
    const times = Dex.getImmunity(move, rival) * 2 ** Dex.getEffectiveness(move, rival);
    return move.basePower * times * (own.hasType(move.type) ? 1.5 : 1);
  };
  const best = open.reduce((one, other) => (harm(other) > harm(one) ? other : one));
  return `move ${(dice.random(4) ? best : dice.sample(open)).id}`;
}

function play({ design, decks }, seed) {
  const [p1, p2] = decks.map(([name], seat) => {
    const row = design.find((each) => each.Name === name);
    const set = { species: name, level: row.Level, ability: row.Ability, moves: row.Moves.split(", ") };
    return { name: `Player ${seat + 1}`, team: [{ ...set, gender: "N" }] };
  });
  const [luck, dice] = [1, 2].map((stream) => new PRNG([stream, 7, seed >>> 16, seed & 0xffff]));
  const battle = new Battle({ formatid: "gen9customgame", prng: luck, p1, p2 });
  battle.makeChoices("default", "default"); // the team preview
  while (!battle.ended) battle.makeChoices(...battle.sides.map((side) => choose(side, dice)));
  const scores = battle.sides.map((side) => Number(side.name === battle.winner));
  return { seed, scores, length: battle.turn };
}

if (require.main === module) {
  require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const request = JSON.parse(line);
    for (const seed of request.seeds) console.log(JSON.stringify(play(request, seed)));
  });
}
module.exports = { play };
