# Twelve levels that between them use every mechanic. docs/match3.md explains each key and letter.
format_version: 1
levels:
  - name: Shallows
    notes: An open board of six colours, played for points.
    moves: 24
    colours: 6
    goals: {score: 1800}
    stars: [1800, 2100, 2500]
    board: |
      . . . . . . . .
      . . . . . . . .
      . . . . . . . .
      . . . . . . . .
      . . . . . . . .
      . . . . . . . .
      . . . . . . . .
      . . . . . . . .

  - name: Tide pool
    notes: Holes, preset pieces, and a colour that is scarce.
    moves: 20
    colours: {red: 3, green: 3, blue: 3, yellow: 3, purple: 2}
    goals: {red: 30, purple: 12}
    board: |
      # # . . . # #
      # . . . . . #
      . . r . r . .
      . . . r . . .
      . . . # . . .
      . . . . . . .
      # . . . . . #

  - name: Cold snap
    moves: 17
    colours: 5
    goals: {ice: all}
    board: |
      . . . . . . . .
      . . . . . . . .
      . . . . . . . .
      . . . H V . . .
      . . . . . . . .
      . . . . . . . .
      . . . . . . . .
      # . . . . . . #
    ice: |
      . . . . . . . .
      . . . . . . . .
      . 1 1 1 1 1 1 .
      . 1 2 2 2 2 1 .
      . 1 2 3 3 2 1 .
      . 1 2 2 2 2 1 .
      . 1 1 1 1 1 1 .
      # . . . . . . #

  - name: Cargo
    moves: 20
    colours: 5
    goals: {crate: all, barrel: all}
    board: |
      . . . . . . . .
      . . . . . . . .
      . K . . . . K .
      . . . . . . . .
      K . . L L . . K
      K K . L L . K K
      K K K L L K K K
      # K K K K K K #

  - name: Rockfall
    notes: The cells under the rocks start empty, and fill diagonally.
    moves: 16
    colours: 5
    goals: {rock: all}
    board: |
      .  .  .  .  .  .  .  .  .
      .  .  .  .  .  .  .  .  .
      .  .  .  .  .  .  .  .  .
      .  .  .  .  X  .  .  .  .
      R  R  R2 R2 R3 R2 R2 R  R
      _  _  _  _  _  _  _  _  _
      _  _  _  _  _  _  _  _  _
      #  _  R2 _  R2 _  R2 _  #

  - name: Chains
    moves: 22
    colours: 5
    goals: {locks: all, blue: 25}
    board: |
      . . . . . . . .
      . . . . . . . .
      . . . . . . . .
      . . . . . . . .
      . . . S . . . .
      . . . . . . . .
      . . . . . . . .
      . . . . . . . .
    locks: |
      . . . . . . . .
      . . . . . . . .
      . L . . . . L .
      . . L L L L . .
      . . L L L L . .
      . L . . . . L .
      L . . . . . . L
      . . . . . . . .

  - name: Two decks
    notes: Pieces reach the lower deck through pipes, and two columns drop line clearers.
    moves: 19
    colours: 5
    goals: {wreck: all, specials: 5}
    board: |
      .  .  .  .  .  .  .  .
      .  .  .  .  .  .  .  .
      .  .  .  .  .  .  .  .
      |  |  |  |  |  |  |  |
      .  .  .  .  .  .  .  .
      .  .  .  .  .  .  .  .
      .  .  .  .  .  .  .  .
      W3 ~  .  W4 ~  .  W3 ~
      ^  ^  .  ^  ^  .  ^  ^
    spawners: |
      . M . . . . M .
      . . . . . . . .
      . . . . . . . .
      . . . . . . . .
      . . . . . . . .
      . . . . . . . .
      . . . . . . . .
      . . . . . . . .
      . . . . . . . .

  - name: Buried gold
    moves: 13
    colours: 5
    goals: {objects: all}
    board: |
      . . . . . . . .
      . . . . . . . .
      . . . . . . . .
      . . . . . . . .
      . . . . . . . .
      . . . . . . . .
      . . . . . . . .
      . . . . . . . .
    sand: |
      . . . . . . . .
      . . . . . . . .
      1 1 1 1 1 1 1 1
      1 1 1 1 1 1 1 1
      1 1 2 2 2 2 1 1
      1 1 2 2 2 2 1 1
      1 1 1 1 1 1 1 1
      . . . . . . . .
    objects: |
      . . . . . . . .
      . . . . . . . .
      . O . . O ~ ~ .
      . ^ . . . . . .
      . ^ . O ~ . . .
      . . . ^ ^ . O .
      . . . . . . ^ .
      . . . . . . . .

  - name: Gold leaf
    moves: 22
    colours: 5
    goals: {coating: all}
    board: |
      . . . . . . .
      . . . . . . .
      . . . . . . .
      . . . . . . .
      . . . . . . .
      . . . . . . .
      . . . . . . .
    coating: |
      . o o o o o .
      o o o o o o o
      o o o C o o o
      o o C C C o o
      o o o C o o o
      o o o o o o o
      . o o o o o .

  - name: Descent
    notes: Divers keep arriving in the middle column, and leave by three exits.
    moves: 24
    colours: 5
    goals: {divers: 3}
    board: |
      # . D . D . #
      . . . . . . .
      . . . . . . .
      . . . . . . .
      . . . . . . .
      . . . . . . .
      # . . . . . #
    exits: |
      . . . . . . .
      . . . . . . .
      . . . . . . .
      . . . . . . .
      . . . . . . .
      . . . . . . .
      . . E E E . .
    spawners: |
      . . . D . . .
      . . . . . . .
      . . . . . . .
      . . . . . . .
      . . . . . . .
      . . . . . . .
      . . . . . . .

  - name: Coral and divers
    notes: Clear the coral first, or it walls the divers in.
    moves: 30
    colours: [4, 4, 4, 4, 4, 1]
    goals: {divers: all}
    tactics: [coral, specials, divers, points]
    board: |
      . D . D . D . D .
      . . . . . . . . .
      . . . . . . . . .
      . . . . . . . . .
      . . . . . . . . .
      C . . . . . . . C
      C C . . C . . C C
      C C C . C . C C C
      C C C C C C C C C

  - name: Kraken
    moves: 26
    colours: 5
    goals: {boss: all, yellow: 25}
    tactics: [specials, boss, yellow, blockers, points]
    boss_every: 3
    boss_adds: R2
    board: |
      .   .   .   .   .   .   .   .
      .   .   .   .   .   .   .   .
      .   .   .   .   .   .   .   .
      .   .   .   .   .   .   .   .
      .   .   .   .   .   .   .   .
      .   .   .   .   .   .   .   .
      .   .   .   B14 ~   .   .   .
      #   .   .   ^   ^   .   .   #
