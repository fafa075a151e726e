// A duel. Replace these methods with calls into your own game.
import java.util.*;

public class Duel extends Evenhand.Game<Duel.State> {
    static final int POTION = 20;

    static class State {
        int turns;
        int[] health = new int[2], attack = new int[2], potions = {1, 1};
    }

    public static void main(String[] args) {
        new Duel().serve(args);
    }

    @Override
    public State start(Evenhand.Json setup, Evenhand.Random random, Evenhand.Json gifts) {
        State state = new State();
        for (int seat = 0; seat < 2; seat++) {
            String name = setup.get("decks").get(seat).get(0).text();
            // Take the design from the set-up, never from the file: each request has its own.
            for (Evenhand.Json hero : setup.get("design")) {
                if (!hero.get("Name").text().equals(name)) continue;
                state.health[seat] = hero.get("Health").whole();
                state.attack[seat] = hero.get("Attack").whole();
            }
        }
        state.health[1] += setup.get("rules").get("head_start").whole();
        return state;
    }

    @Override
    public int seat(State state) {
        return state.health[0] > 0 && state.health[1] > 0 ? state.turns % 2 : Evenhand.NOBODY;
    }

    @Override
    public List<String> moves(State state) {
        if (state.potions[state.turns % 2] > 0) return Arrays.asList("strike", "lunge", "drink");
        return Arrays.asList("strike", "lunge");
    }

    @Override
    public void apply(State state, String move, Evenhand.Random random) {
        int me = state.turns++ % 2;
        if (move.equals("drink")) {
            state.potions[me] -= 1;
            state.health[me] += POTION;
        } else if (move.equals("strike")) {
            state.health[1 - me] -= damage(state.attack[me], random);
        } else if (random.below(3) == 0) {
            state.health[1 - me] -= 3 * damage(state.attack[me], random);
        }
    }

    static int damage(int attack, Evenhand.Random random) {
        return attack - 6 + random.below(13);
    }

    /** The top score wins. */
    @Override
    public double[] scores(State state) {
        return new double[] {Math.max(state.health[0], 0), Math.max(state.health[1], 0)};
    }

    @Override
    public Map<String, Double> metrics(State state) {
        return Collections.singletonMap("rounds", Math.ceil(state.turns / 2.0));
    }

    /** `careful` gambles only when it would lose a race of strikes. */
    @Override
    public String choose(State state, String bot, Evenhand.Random random) {
        if (bot.equals("reckless")) return "lunge";
        int me = state.turns % 2, own = state.health[me], rival = state.health[1 - me];
        if (state.potions[me] > 0 && own < 40 && rival > state.attack[me]) return "drink";
        return rival * state.attack[1 - me] > own * state.attack[me] ? "lunge" : "strike";
    }

    @Override
    public State copy(State state) {
        State twin = new State();
        twin.turns = state.turns;
        twin.health = state.health.clone();
        twin.attack = state.attack;
        twin.potions = state.potions.clone();
        return twin;
    }

    @Override
    public Object view(State state, int seat) {
        return Evenhand.map(
                "turns", state.turns, "health", state.health, "attack", state.attack, "potions", state.potions);
    }
}
