// Attaches a game to Evenhand, protocol 1. It needs only C# 6 and the base class library, so it
// can go into a Unity or Godot project as it is. It is MIT-licensed.
//
// Extend Evenhand.Game, and call Serve from Main. Override Play for whole games; or Start, Seat,
// Moves, Apply and Scores for steps, which with Choose give whole games too.
// `setup` has players, rules, design and decks. Draw all chance from `random`.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;

namespace Evenhand
{
    /// Mulberry32, so that a seed gives the same numbers in every helper.
    public sealed class Dice
    {
        public readonly int Seed;
        uint state;

        public Dice(int seed) { Seed = seed; state = (uint)seed; }

        /// From 0 up to, but not including, 1.
        public double Next()
        {
            unchecked
            {
                uint z = state += 0x6D2B79F5;
                z = (z ^ (z >> 15)) * (z | 1);
                z ^= z + (z ^ (z >> 7)) * (z | 61);
                return (z ^ (z >> 14)) / 4294967296.0;
            }
        }

        public int Below(int limit) => (int)(Next() * limit);
    }

    public sealed class Map : Dictionary<string, object> { }

    public sealed class Result
    {
        public double[] Scores;
        public Map Metrics = new Map();
        public int Length;
        public bool Finished = true;
    }

    public abstract class Game<TState>
    {
        /// What Seat gives at the end; and, to View, the seat that sees everything.
        public const int Nobody = -1;
        const int MostMoves = 10000, FlushMilliseconds = 100;
        readonly Dictionary<int, TState> states = new Dictionary<int, TState>();
        Json lastSetup;

        public virtual TState Start(Json setup, Dice random, Json gifts) { throw Lacks("Start"); }
        public virtual int Seat(TState state) { throw Lacks("Seat"); }
        public virtual IList<string> Moves(TState state) { throw Lacks("Moves"); }
        public virtual void Apply(TState state, string move, Dice random) { throw Lacks("Apply"); }
        public virtual double[] Scores(TState state) { throw Lacks("Scores"); }
        public virtual Map Metrics(TState state) => new Map();
        public virtual string Choose(TState state, string bot, Dice random) { throw Lacks("Choose"); }
        public virtual TState Copy(TState state) { throw Lacks("Copy"); }
        /// What a seat sees, as dictionaries, lists, texts and numbers.
        public virtual object View(TState state, int seat) => Scores(state);
        public virtual void Redeal(TState state, int seat, Dice random) { throw Lacks("Redeal"); }

        public virtual Result Play(Json setup, Json bots, Dice random, Json gifts)
        {
            var state = Start(setup, random, gifts);
            int length = 0;
            for (; Seat(state) != Nobody && length < MostMoves; length++)
                Apply(state, Choose(state, bots[Seat(state)].Text, random), random);
            return new Result
            {
                Scores = Scores(state), Metrics = Metrics(state), Length = length, Finished = Seat(state) == Nobody
            };
        }

        /// Answers standard input; or, given two paths, the first file's requests into the second.
        /// Gives the exit code.
        public int Serve(params string[] paths)
        {
            bool byFiles = paths.Length == 2;
            var utf8 = new UTF8Encoding(false);
            using (var input = new StreamReader(byFiles ? File.OpenRead(paths[0]) : Console.OpenStandardInput(), utf8))
            using (var output = new StreamWriter(byFiles ? Appending(paths[1]) : Console.OpenStandardOutput(), utf8, 1 << 16))
            {
                Console.SetOut(Console.Error); // standard output is for answers
                try
                {
                    for (string line; (line = input.ReadLine()) != null; output.Flush())
                    {
                        var request = Json.Parse(line);
                        if (request["protocol"].Whole != 1) throw new IOException("this helper speaks protocol 1");
                        if (request["do"].Text == "play") PlayAll(request, output);
                        else output.Write("{\"steps\":[" + string.Join(",", request["steps"].Select(Answer)) + "]}\n");
                    }
                    return 0;
                }
                catch (Exception error)
                {
                    Console.Error.WriteLine(error);
                    return 1;
                }
            }
        }

        static Stream Appending(string path) => new FileStream(path, FileMode.Append, FileAccess.Write, FileShare.Read);

        void PlayAll(Json request, TextWriter output)
        {
            var clock = Stopwatch.StartNew();
            Json seeds = request["seeds"], none = NoGifts(request);
            for (int index = 0; index < seeds.Count; index++)
            {
                int seed = seeds[index].Whole;
                var result = Play(request, request["bots"], new Dice(seed), request.Has("gifts") ? request["gifts"][index] : none);
                output.Write(Json.Write(new Map
                {
                    ["seed"] = seed, ["scores"] = result.Scores, ["metrics"] = result.Metrics,
                    ["length"] = result.Length, ["finished"] = result.Finished
                }) + "\n");
                if (clock.ElapsedMilliseconds < FlushMilliseconds) continue;
                output.Flush();
                clock.Restart();
            }
        }

        /// It is written out at once, since a later step may change the state.
        string Answer(Json step)
        {
            try { return Json.Write(Take(step)); }
            catch (Exception)
            {
                Console.Error.WriteLine("In the step " + new string(Json.Write(step).Take(200).ToArray()) + ":");
                throw;
            }
        }

        Map Take(Json step)
        {
            int game = step.Has("game") ? step["game"].Whole : 0;
            int seat = step.Has("seat") ? step["seat"].Whole : Nobody;
            var random = new Dice(step.Has("seed") ? step["seed"].Whole : 0);
            switch (step["do"].Text)
            {
                case "move":
                    Apply(states[game], step["move"].Text, random);
                    return Standing(states[game]);
                case "setup":
                    lastSetup = step;
                    return new Map();
                case "start":
                    return Standing(states[game] = Start(lastSetup, random, step.Has("gifts") ? step["gifts"] : NoGifts(lastSetup)));
                case "copy":
                    states[game] = Copy(states[step["of"].Whole]);
                    return new Map();
                case "redeal":
                    Redeal(states[game], seat, random);
                    return Standing(states[game]);
                case "look":
                    return new Map { ["view"] = View(states[game], seat) };
                case "choose":
                    return new Map { ["move"] = Choose(states[game], step["bot"].Text, random) };
                default:
                    throw new ArgumentException("unknown step");
            }
        }

        Map Standing(TState state)
        {
            int seat = Seat(state);
            if (seat == Nobody) return new Map { ["seat"] = null, ["scores"] = Scores(state), ["metrics"] = Metrics(state) };
            return new Map { ["seat"] = seat, ["moves"] = Moves(state), ["scores"] = Scores(state) };
        }

        static Json NoGifts(Json setup) =>
            new Json(Enumerable.Repeat(new Json(new List<Json>()), setup["players"].Whole).ToList());

        static Exception Lacks(string method) =>
            new NotSupportedException("game.yaml offers what needs " + method + "(); override it");
    }

    /// A value from a request, as in setup["design"][0]["Attack"].Whole.
    public sealed class Json : IEnumerable<Json>
    {
        readonly object value;

        internal Json(object value) { this.value = value; }

        public Json this[string key]
        {
            get
            {
                Json found;
                if (Members.TryGetValue(key, out found)) return found;
                throw new KeyNotFoundException("there is no '" + key + "' among " + string.Join(", ", Members.Keys));
            }
        }

        /// False for an empty cell too.
        public bool Has(string key) => Members.ContainsKey(key) && Members[key].value != null;
        public Dictionary<string, Json> Members => (Dictionary<string, Json>)value;
        public Json this[int index] => ((List<Json>)value)[index];
        public int Count => ((List<Json>)value).Count;
        public IEnumerator<Json> GetEnumerator() => ((List<Json>)value).GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
        public double Number => (double)value;
        public int Whole => (int)Number;
        public bool Flag => (bool)value;
        public string Text => (string)value;

        public static Json Parse(string text) => new Parser(text).Value();

        public static string Write(object value) => Write(value, new StringBuilder()).ToString();

        static StringBuilder Write(object value, StringBuilder text)
        {
            if (value is Json) return Write(((Json)value).value, text);
            if (value == null) return text.Append("null");
            if (value is bool) return text.Append((bool)value ? "true" : "false");
            // The machine's own culture might write a decimal comma.
            if (value is double) return text.Append(((double)value).ToString("R", CultureInfo.InvariantCulture));
            if (value is IFormattable && (value.GetType().IsPrimitive || value is decimal))
                return text.Append(((IFormattable)value).ToString(null, CultureInfo.InvariantCulture));
            string comma = "";
            if (value is IDictionary)
            {
                text.Append('{');
                foreach (DictionaryEntry entry in (IDictionary)value)
                {
                    Write(entry.Value, Write(entry.Key.ToString(), text.Append(comma)).Append(':'));
                    comma = ",";
                }
                return text.Append('}');
            }
            if (value is IEnumerable && !(value is string))
            {
                text.Append('[');
                foreach (var item in (IEnumerable)value)
                {
                    Write(item, text.Append(comma));
                    comma = ",";
                }
                return text.Append(']');
            }
            text.Append('"');
            foreach (char c in value.ToString())
            {
                if (c < ' ' || c == '"' || c == '\\') text.Append("\\u" + ((int)c).ToString("x4"));
                else text.Append(c);
            }
            return text.Append('"');
        }
    }

    /// For Evenhand's requests, which are valid and have no spaces between their parts.
    sealed class Parser
    {
        readonly string text;
        int at;

        public Parser(string text) { this.text = text; }

        bool Skip(string word)
        {
            bool found = string.CompareOrdinal(text, at, word, 0, word.Length) == 0;
            if (found) at += word.Length;
            return found;
        }

        public Json Value()
        {
            if (Skip("{"))
            {
                var members = new Dictionary<string, Json>();
                for (; !Skip("}"); Skip(","))
                {
                    string key = Value().Text;
                    Skip(":");
                    members[key] = Value();
                }
                return new Json(members);
            }
            if (Skip("["))
            {
                var items = new List<Json>();
                for (; !Skip("]"); Skip(",")) items.Add(Value());
                return new Json(items);
            }
            if (Skip("\"")) return new Json(Text());
            if (Skip("null")) return new Json(null);
            if (Skip("true")) return new Json(true);
            if (Skip("false")) return new Json(false);
            int start = at;
            while (",]}".IndexOf(text[at]) < 0) at++;
            return new Json(double.Parse(text.Substring(start, at - start), CultureInfo.InvariantCulture));
        }

        string Text()
        {
            var found = new StringBuilder();
            while (!Skip("\""))
            {
                if (Skip("\\u")) found.Append((char)Convert.ToInt32(text.Substring((at += 4) - 4, 4), 16));
                else if (Skip("\\")) found.Append("\"\\/\b\f\n\r\t"["\"\\/bfnrt".IndexOf(text[at++])]);
                else found.Append(text[at++]);
            }
            return found.ToString();
        }
    }
}
