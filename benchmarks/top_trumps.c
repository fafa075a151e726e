/* A yardstick, not a second engine: two greedy players and a deck without ties, all fixed at
   compile time, with no list of moves and no check of them. */
#include <stdint.h>
#include <stdlib.h>

enum { CARDS = 30, CATEGORIES = 6, WINDOW = 3, ROUNDS = 15, RING = 63 };
typedef struct { int cards[RING + 1], top, size; } Pile;

static uint64_t state = 1;
static uint32_t below(uint32_t limit) {
    uint64_t z = state += 0x9E3779B97F4A7C15u;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9u;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBu;
    return ((z >> 32) * limit) >> 32;
}

/* Plays the window's card with the greatest key, and puts the others under the pile. */
static int play_best(Pile *pile, const double *keys, int stride) {
    int shown = pile->size < WINDOW ? pile->size : WINDOW, best = pile->cards[pile->top & RING];
    for (int depth = 1; depth < shown; depth++) {
        int card = pile->cards[(pile->top + depth) & RING];
        if (keys[card * stride] > keys[best * stride]) best = card;
    }
    for (int depth = 0, end = pile->top + pile->size; depth < shown; depth++) {
        int card = pile->cards[(pile->top + depth) & RING];
        pile->cards[end & RING] = card;
        end += card != best;
    }
    pile->top += shown;
    pile->size--;
    return best;
}

double closeness(const double values[CARDS][CATEGORIES], int games) {
    double largest[CARDS] = {0}, gaps = 0;
    int largest_in[CARDS] = {0};
    for (int card = 0; card < CARDS; card++)
        for (int category = 0; category < CATEGORIES; category++)
            if (values[card][category] > largest[card])
                largest[card] = values[card][category], largest_in[card] = category;

    for (int game = 0; game < games; game++) {
        int deck[CARDS], leader = 0;
        Pile piles[2];
        for (int card = 0; card < CARDS; card++) deck[card] = card;
        for (int last = CARDS - 1; last > 0; last--) {
            int other = below(last + 1), card = deck[last];
            deck[last] = deck[other], deck[other] = card;
        }
        for (int seat = 0; seat < 2; seat++) {
            piles[seat].top = 0, piles[seat].size = CARDS / 2;
            for (int depth = 0; depth < CARDS / 2; depth++)
                piles[seat].cards[depth] = deck[seat * CARDS / 2 + depth];
        }
        for (int round = 0; round < ROUNDS && piles[0].size && piles[1].size; round++) {
            int led = play_best(&piles[leader], largest, 1), category = largest_in[led];
            int answer = play_best(&piles[!leader], &values[0][category], CATEGORIES);
            leader ^= values[answer][category] > values[led][category];
            Pile *winner = &piles[leader];
            winner->cards[(winner->top + winner->size++) & RING] = led;
            winner->cards[(winner->top + winner->size++) & RING] = answer;
        }
        gaps += abs(piles[0].size - piles[1].size);
    }
    return gaps / games / CARDS;
}
