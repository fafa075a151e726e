/* A yardstick, not a second engine: Top Trumps between `greedy` or `rank` bots, with no list of
   moves and no check of them. It deals as Evenhand does, so the two play the very same games.

   top_trumps GAMES SEED BOT PLAYERS WINDOW ROUNDS CARDS CATEGORIES STAY_ON_TOP END_WHEN_ALL_PLAYED

   It reads the deck's values from its input, card by card, with lower-wins values negated. It prints
   its CPU seconds in play, the tied rounds, and each seat's total score.
   With -DFIXED, the options from PLAYERS on are constants. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_CARDS = 1024, MAX_CATEGORIES = 32, MAX_PLAYERS = 6, RING = MAX_CARDS - 1, DEAL = 9 };
typedef struct { int top, size, cards[MAX_CARDS]; } Pile;
typedef struct {
    int players, window, rounds, cards, categories, stay_on_top, end_when_all_played;
} Options;

/* By category and card: what the bot goes by, and how a card stands against the deck. */
static double merit[MAX_CATEGORIES][MAX_CARDS], standing[MAX_CATEGORIES][MAX_CARDS];
static double best_merit[MAX_CARDS];
static int best_category[MAX_CARDS];
static long ties, scores[MAX_PLAYERS];

static const uint64_t GOLDEN = 0x9E3779B97F4A7C15u;

static uint64_t scramble(uint64_t z) {
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9u;
    return (z ^ (z >> 27)) * 0x94D049BB133111EBu;
}

static uint64_t child(uint64_t key, uint64_t number) {
    uint64_t z = scramble(key + (number + 1) * GOLDEN);
    return z ^ (z >> 31);
}

static uint32_t below(uint64_t *stream, uint32_t limit) {
    return ((scramble(*stream += GOLDEN) >> 32) * limit) >> 32;
}

/* Plays the window's card with the greatest key, and puts the others where the rules want them. */
static inline int play_best(Options o, Pile *pile, const double *keys) {
    int top = pile->top, size = pile->size;
    int shown = size < o.window ? size : o.window, best = pile->cards[top & RING];
    double highest = keys[best];
    for (int depth = 1; depth < shown; depth++) {
        int card = pile->cards[(top + depth) & RING];
        best = keys[card] > highest ? card : best;
        highest = keys[card] > highest ? keys[card] : highest;
    }
    if (o.stay_on_top) {
        for (int depth = shown - 1, place = top + depth; depth >= 0; depth--) {
            int card = pile->cards[(top + depth) & RING];
            pile->cards[place & RING] = card;
            place -= card != best;
        }
        pile->top = top + 1;
    } else {
        for (int depth = 0, place = top + size; depth < shown; depth++) {
            int card = pile->cards[(top + depth) & RING];
            pile->cards[place & RING] = card;
            place += card != best;
        }
        pile->top = top + shown;
    }
    pile->size = size - 1;
    return best;
}

static inline int next_with_cards(Options o, const Pile *piles, int seat) {
    do seat = seat + 1 < o.players ? seat + 1 : 0;
    while (!piles[seat].size);
    return seat;
}

static void play(Options o, uint64_t stream) {
    Pile piles[MAX_PLAYERS];
    int deck[MAX_CARDS], pot[MAX_CARDS], was_played[MAX_CARDS];
    int each = o.cards / o.players, never_played = each * o.players;
    for (int card = 0; card < o.cards; card++) deck[card] = card, was_played[card] = 0;
    for (int last = o.cards - 1; last > 0; last--) {
        int other = below(&stream, last + 1), card = deck[last];
        deck[last] = deck[other], deck[other] = card;
    }
    for (int seat = 0; seat < o.players; seat++) {
        piles[seat].top = 0, piles[seat].size = each;
        for (int depth = 0; depth < each; depth++) piles[seat].cards[depth] = deck[seat * each + depth];
    }

    int leader = 0, in_pot = 0, holders = o.players;
    for (int round = 0; round < o.rounds && holders > 1 && never_played; round++) {
        if (!piles[leader].size) leader = next_with_cards(o, piles, leader);
        int card = pot[in_pot++] = play_best(o, &piles[leader], best_merit);
        int category = best_category[card], winner = leader, tied = 0;
        double best = standing[category][card];
        for (int played = 1, seat = leader; played < holders; played++) {
            seat = next_with_cards(o, piles, seat);
            card = pot[in_pot++] = play_best(o, &piles[seat], merit[category]);
            double own = standing[category][card];
            int better = own > best;
            tied = (own == best) | (tied & !better);
            winner += (seat - winner) & -better;
            best = own > best ? own : best;
        }
        if (o.end_when_all_played)
            for (int index = in_pot - holders; index < in_pot; index++)
                never_played -= !was_played[pot[index]], was_played[pot[index]] = 1;
        if (tied) {
            ties++;
        } else {
            Pile *pile = &piles[leader = winner];
            for (int index = 0, end = pile->top + pile->size; index < in_pot; index++)
                pile->cards[(end + index) & RING] = pot[index];
            pile->size += in_pot;
            in_pot = 0;
        }
        holders = 0;
        for (int seat = 0; seat < o.players; seat++) holders += piles[seat].size > 0;
    }
    for (int seat = 0; seat < o.players; seat++) scores[seat] += piles[seat].size;
}

static void read_deck(Options o, int by_rank) {
    for (int card = 0; card < o.cards; card++)
        for (int category = 0; category < o.categories; category++)
            if (scanf("%lf", &merit[category][card]) != 1) exit(2);
    for (int category = 0; category < o.categories; category++) {
        double *values = merit[category];
        for (int card = 0; card < o.cards; card++)
            for (int other = 0; other < o.cards; other++)
                standing[category][card] += (values[card] > values[other]) - (values[card] < values[other]);
        if (by_rank) memcpy(values, standing[category], sizeof merit[0]);
        for (int card = 0; card < o.cards; card++)
            if (category == 0 || values[card] > best_merit[card])
                best_merit[card] = values[card], best_category[card] = category;
    }
}

int main(int count, char **words) {
    if (count != 11) return 2;
#ifdef FIXED
    const Options o = {2, 3, 15, 30, 6, 0, 0};
#else
    const Options o = {atoi(words[4]), atoi(words[5]), atoi(words[6]), atoi(words[7]),
                       atoi(words[8]), atoi(words[9]), atoi(words[10])};
#endif
    read_deck(o, !strcmp(words[3], "rank"));
    uint64_t games = atoll(words[1]), key = child(atoll(words[2]), 0);
    clock_t started = clock();
    for (uint64_t game = 0; game < games; game++) play(o, child(child(key, game), DEAL));
    printf("%f %ld", (double)(clock() - started) / CLOCKS_PER_SEC, ties);
    for (int seat = 0; seat < o.players; seat++) printf(" %ld", scores[seat]);
    return puts("") < 0;
}
