// A duel. Replace these functions with calls into your own game.
const { serve } = require("./evenhand.js");

const POTION = 20;

function damage(attack, random) {
  return attack - 6 + random.below(13);
}

const duel = {
  start(setup) {
    // Take the design from the set-up, never from the file: each request has its own.
    const heroes = setup.decks.map(([name]) => setup.design.find((row) => row.Name === name));
    return {
      turns: 0,
      health: [heroes[0].Health, heroes[1].Health + setup.rules.head_start],
      attack: heroes.map((hero) => hero.Attack),
      potions: [1, 1],
    };
  },

  seat: (state) => (state.health[0] > 0 && state.health[1] > 0 ? state.turns % 2 : null),

  moves: (state) =>
    state.potions[state.turns % 2] ? ["strike", "lunge", "drink"] : ["strike", "lunge"],

  apply(state, move, random) {
    const me = state.turns++ % 2;
    if (move === "drink") {
      state.potions[me] -= 1;
      state.health[me] += POTION;
    } else if (move === "strike") {
      state.health[1 - me] -= damage(state.attack[me], random);
    } else if (random.below(3) === 0) {
      state.health[1 - me] -= 3 * damage(state.attack[me], random);
    }
  },

  // The top score wins.
  scores: (state) => [Math.max(state.health[0], 0), Math.max(state.health[1], 0)],

  metrics: (state) => ({ rounds: Math.ceil(state.turns / 2) }),

  copy: (state) => ({ ...state, health: [...state.health], potions: [...state.potions] }),

  bots: {
    // It gambles only when it would lose a race of strikes.
    careful(state, moves) {
      const me = state.turns % 2;
      const [own, rival] = [state.health[me], state.health[1 - me]];
      if (moves.includes("drink") && own < 40 && rival > state.attack[me]) return "drink";
      return rival * state.attack[1 - me] > own * state.attack[me] ? "lunge" : "strike";
    },
    reckless: () => "lunge",
  },
};

if (require.main === module) serve(duel);
module.exports = duel;
