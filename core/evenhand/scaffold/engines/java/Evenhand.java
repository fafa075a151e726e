// Attaches a game to Evenhand, protocol 1. It needs only Java 8, and is MIT-licensed.
//
// Extend Evenhand.Game, and call serve(args) from main. Override play() for whole games; or
// start, seat, moves, apply and scores for steps, which with choose() give whole games too.
// `setup` has players, rules, design and decks. Draw all chance from `random`.
import java.io.*;
import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.*;

public final class Evenhand {
    /** What seat() gives at the end; and, to view(), the seat that sees everything. */
    public static final int NOBODY = -1;

    /** Mulberry32, so that a seed gives the same numbers in every helper. */
    public static final class Random {
        public final int seed;
        private int state;

        public Random(int seed) { this.seed = state = seed; }

        /** From 0 up to, but not including, 1. */
        public double next() {
            int z = state += 0x6D2B79F5;
            z = (z ^ (z >>> 15)) * (z | 1);
            z ^= z + (z ^ (z >>> 7)) * (z | 61);
            return ((z ^ (z >>> 14)) & 0xFFFFFFFFL) / 4294967296.0;
        }

        public int below(int limit) { return (int) (next() * limit); }
    }

    public static final class Result {
        public double[] scores;
        public Map<String, Double> metrics = new HashMap<>();
        public int length;
        public boolean finished = true;
    }

    public abstract static class Game<S> {
        private static final int MOST_MOVES = 10000;
        private static final long FLUSH_NANOSECONDS = 100_000_000;
        private final Map<Integer, S> states = new HashMap<>();
        private Json setup;

        public S start(Json setup, Random random, Json gifts) { throw lacks("start"); }
        public int seat(S state) { throw lacks("seat"); }
        public List<String> moves(S state) { throw lacks("moves"); }
        public void apply(S state, String move, Random random) { throw lacks("apply"); }
        public double[] scores(S state) { throw lacks("scores"); }
        public Map<String, Double> metrics(S state) { return new HashMap<>(); }
        public String choose(S state, String bot, Random random) { throw lacks("choose"); }
        public S copy(S state) { throw lacks("copy"); }
        /** What a seat sees, as maps, lists, arrays, texts and numbers. */
        public Object view(S state, int seat) { return scores(state); }
        public void redeal(S state, int seat, Random random) { throw lacks("redeal"); }

        public Result play(Json setup, Json bots, Random random, Json gifts) {
            S state = start(setup, random, gifts);
            Result result = new Result();
            for (; seat(state) != NOBODY && result.length < MOST_MOVES; result.length++) {
                apply(state, choose(state, bots.get(seat(state)).text(), random), random);
            }
            result.scores = scores(state);
            result.metrics = metrics(state);
            result.finished = seat(state) == NOBODY;
            return result;
        }

        /** Answers standard input; or, given two paths, the first file's requests into the second. */
        public final void serve(String[] args) {
            boolean byFiles = args.length == 2;
            System.setOut(System.err); // standard output is for answers
            try (InputStream from = byFiles ? new FileInputStream(args[0]) : System.in;
                    OutputStream to = byFiles ? new FileOutputStream(args[1]) : new FileOutputStream(FileDescriptor.out);
                    Writer out = new BufferedWriter(new OutputStreamWriter(to, StandardCharsets.UTF_8), 1 << 16)) {
                BufferedReader in = new BufferedReader(new InputStreamReader(from, StandardCharsets.UTF_8));
                for (String line; (line = in.readLine()) != null; out.flush()) {
                    Json request = Json.parse(line);
                    if (request.get("protocol").whole() != 1) throw new IOException("this helper speaks protocol 1");
                    if (request.get("do").text().equals("play")) playAll(request, out);
                    else takeAll(request, out);
                }
            } catch (Throwable error) {
                error.printStackTrace();
                System.exit(1);
            }
            System.exit(0); // a game's threads must not keep it alive
        }

        private void playAll(Json request, Writer out) throws IOException {
            Json seeds = request.get("seeds");
            long due = System.nanoTime() + FLUSH_NANOSECONDS;
            for (int index = 0; index < seeds.size(); index++) {
                int seed = seeds.get(index).whole();
                Json gifts = request.has("gifts") ? request.get("gifts").get(index) : noGifts(request);
                Result result = play(request, request.get("bots"), new Random(seed), gifts);
                out.write(Json.write(map("seed", seed, "scores", result.scores, "metrics", result.metrics,
                        "length", result.length, "finished", result.finished)) + "\n");
                if (System.nanoTime() > due) {
                    out.flush();
                    due = System.nanoTime() + FLUSH_NANOSECONDS;
                }
            }
        }

        private void takeAll(Json request, Writer out) throws IOException {
            StringJoiner answers = new StringJoiner(",", "{\"steps\":[", "]}\n");
            for (Json step : request.get("steps")) {
                try {
                    answers.add(Json.write(take(step))); // at once: a later step may change the state
                } catch (RuntimeException error) {
                    System.err.printf("In the step %.200s:%n", Json.write(step));
                    throw error;
                }
            }
            out.write(answers.toString());
        }

        private Object take(Json step) {
            int game = step.has("game") ? step.get("game").whole() : 0;
            int seat = step.has("seat") ? step.get("seat").whole() : NOBODY;
            Random random = new Random(step.has("seed") ? step.get("seed").whole() : 0);
            S state = states.get(game);
            switch (step.get("do").text()) {
                case "move":
                    apply(state, step.get("move").text(), random);
                    return standing(state);
                case "setup":
                    setup = step;
                    return map();
                case "start":
                    states.put(game, start(setup, random, step.has("gifts") ? step.get("gifts") : noGifts(setup)));
                    return standing(states.get(game));
                case "copy":
                    states.put(game, copy(states.get(step.get("of").whole())));
                    return map();
                case "redeal":
                    redeal(state, seat, random);
                    return standing(state);
                case "look":
                    return map("view", view(state, seat));
                case "choose":
                    return map("move", choose(state, step.get("bot").text(), random));
                default:
                    throw new IllegalArgumentException("unknown step");
            }
        }

        private Object standing(S state) {
            int seat = seat(state);
            if (seat == NOBODY) return map("seat", null, "scores", scores(state), "metrics", metrics(state));
            return map("seat", seat, "moves", moves(state), "scores", scores(state));
        }

        private static Json noGifts(Json setup) {
            Json none = new Json(Collections.emptyList());
            return new Json(Collections.nCopies(setup.get("players").whole(), none));
        }

        private static RuntimeException lacks(String method) {
            return new UnsupportedOperationException("game.yaml offers what needs " + method + "(); override it");
        }
    }

    /** From keys and values in turn. */
    public static Map<String, Object> map(Object... pairs) {
        Map<String, Object> map = new LinkedHashMap<>();
        for (int at = 0; at < pairs.length; at += 2) map.put((String) pairs[at], pairs[at + 1]);
        return map;
    }

    /** A value from a request, as in setup.get("design").get(0).get("Attack").whole(). */
    @SuppressWarnings("unchecked")
    public static final class Json implements Iterable<Json> {
        private final Object value;

        private Json(Object value) { this.value = value; }

        public Json get(String key) {
            Json found = ((Map<String, Json>) value).get(key);
            if (found == null) throw new NoSuchElementException("there is no '" + key + "' among " + keys());
            return found;
        }

        /** False for an empty cell too. */
        public boolean has(String key) { return keys().contains(key) && get(key).value != null; }
        public Set<String> keys() { return ((Map<String, Json>) value).keySet(); }
        public Json get(int index) { return ((List<Json>) value).get(index); }
        public int size() { return ((List<Json>) value).size(); }
        @Override public Iterator<Json> iterator() { return ((List<Json>) value).iterator(); }
        public double number() { return (Double) value; }
        public int whole() { return (int) number(); }
        public boolean flag() { return (Boolean) value; }
        public String text() { return (String) value; }

        public static Json parse(String text) { return new Parser(text).value(); }

        public static String write(Object value) { return write(value, new StringBuilder()).toString(); }

        private static StringBuilder write(Object value, StringBuilder out) {
            if (value instanceof Json) return write(((Json) value).value, out);
            if (value instanceof Double && (Double) value == ((Double) value).longValue()) {
                return out.append(((Double) value).longValue());
            }
            if (value == null || value instanceof Number || value instanceof Boolean) return out.append(value);
            String comma = "";
            if (value instanceof Map) {
                out.append('{');
                for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                    write(entry.getValue(), write(entry.getKey().toString(), out.append(comma)).append(':'));
                    comma = ",";
                }
                return out.append('}');
            }
            if (value.getClass().isArray()) {
                List<Object> items = new ArrayList<>();
                for (int at = 0; at < Array.getLength(value); at++) items.add(Array.get(value, at));
                value = items;
            }
            if (value instanceof Iterable) {
                out.append('[');
                for (Object item : (Iterable<?>) value) {
                    write(item, out.append(comma));
                    comma = ",";
                }
                return out.append(']');
            }
            out.append('"');
            for (char c : value.toString().toCharArray()) {
                if (c < ' ' || c == '"' || c == '\\') out.append(String.format("\\u%04x", (int) c));
                else out.append(c);
            }
            return out.append('"');
        }
    }

    /** For Evenhand's requests, which are valid and have no spaces between their parts. */
    private static final class Parser {
        private final String text;
        private int at;

        Parser(String text) { this.text = text; }

        private boolean skip(String word) {
            boolean found = text.startsWith(word, at);
            if (found) at += word.length();
            return found;
        }

        Json value() {
            if (skip("{")) {
                Map<String, Json> map = new LinkedHashMap<>();
                for (; !skip("}"); skip(",")) {
                    String key = value().text();
                    skip(":");
                    map.put(key, value());
                }
                return new Json(map);
            }
            if (skip("[")) {
                List<Json> list = new ArrayList<>();
                for (; !skip("]"); skip(",")) list.add(value());
                return new Json(list);
            }
            if (skip("\"")) return new Json(string());
            if (skip("null")) return new Json(null);
            if (skip("true")) return new Json(true);
            if (skip("false")) return new Json(false);
            int start = at;
            while (",]}".indexOf(text.charAt(at)) < 0) at++;
            return new Json(Double.parseDouble(text.substring(start, at)));
        }

        private String string() {
            StringBuilder out = new StringBuilder();
            while (!skip("\"")) {
                if (skip("\\u")) out.append((char) Integer.parseInt(text.substring(at, at += 4), 16));
                else if (skip("\\")) out.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(text.charAt(at++))));
                else out.append(text.charAt(at++));
            }
            return out.toString();
        }
    }
}
