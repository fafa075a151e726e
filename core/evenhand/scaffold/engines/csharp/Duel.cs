// A duel. Replace these methods with calls into your own game.
using System;
using System.Collections.Generic;
using System.Linq;
using Evenhand;

public class State
{
    public int Turns;
    public int[] Health, Attack, Potions = { 1, 1 };
}

public class Duel : Game<State>
{
    const int Potion = 20;

    public static int Main(string[] args) => new Duel().Serve(args);

    public override State Start(Json setup, Dice random, Json gifts)
    {
        // Take the design from the set-up, never from the file: each request has its own.
        var heroes = setup["decks"].Select(deck => setup["design"].First(row => row["Name"].Text == deck[0].Text)).ToList();
        return new State
        {
            Health = new[] { heroes[0]["Health"].Whole, heroes[1]["Health"].Whole + setup["rules"]["head_start"].Whole },
            Attack = new[] { heroes[0]["Attack"].Whole, heroes[1]["Attack"].Whole }
        };
    }

    public override int Seat(State state) => state.Health[0] > 0 && state.Health[1] > 0 ? state.Turns % 2 : Nobody;

    public override IList<string> Moves(State state) =>
        state.Potions[state.Turns % 2] > 0 ? new[] { "strike", "lunge", "drink" } : new[] { "strike", "lunge" };

    public override void Apply(State state, string move, Dice random)
    {
        int me = state.Turns++ % 2;
        if (move == "drink")
        {
            state.Potions[me] -= 1;
            state.Health[me] += Potion;
        }
        else if (move == "strike") state.Health[1 - me] -= Damage(state.Attack[me], random);
        else if (random.Below(3) == 0) state.Health[1 - me] -= 3 * Damage(state.Attack[me], random);
    }

    static int Damage(int attack, Dice random) => attack - 6 + random.Below(13);

    /// The top score wins.
    public override double[] Scores(State state) =>
        new double[] { Math.Max(state.Health[0], 0), Math.Max(state.Health[1], 0) };

    public override Map Metrics(State state) => new Map { ["rounds"] = (state.Turns + 1) / 2 };

    /// `careful` gambles only when it would lose a race of strikes.
    public override string Choose(State state, string bot, Dice random)
    {
        if (bot == "reckless") return "lunge";
        int me = state.Turns % 2, own = state.Health[me], rival = state.Health[1 - me];
        if (state.Potions[me] > 0 && own < 40 && rival > state.Attack[me]) return "drink";
        return rival * state.Attack[1 - me] > own * state.Attack[me] ? "lunge" : "strike";
    }

    public override State Copy(State state) => new State
    {
        Turns = state.Turns, Health = state.Health.ToArray(), Attack = state.Attack, Potions = state.Potions.ToArray()
    };

    public override object View(State state, int seat) => new Map
    {
        ["turns"] = state.Turns, ["health"] = state.Health, ["attack"] = state.Attack, ["potions"] = state.Potions
    };
}
