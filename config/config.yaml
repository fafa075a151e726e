# The studies that each Snakemake target runs. Results go to results/<the file's stem>/.
studies:
  all:
    - config/studies/top_trumps_new_deck.yaml
    - config/studies/top_trumps_animals.yaml
    - config/studies/knights_playtest.yaml
    - config/studies/monsters_campaign.yaml
    - config/studies/catan_paper.yaml
    - config/studies/match3_pack.yaml
  full:
    - config/studies/match3_coral.yaml
    - config/studies/match3_coral_tactics.yaml
    - config/studies/match3_curve.yaml
    - config/studies/top_trumps_close.yaml
    - config/studies/top_trumps_playtest.yaml
    - config/studies/pig_head_start.yaml
    - config/studies/pig_evolve.yaml
    - config/studies/pig_tournament.yaml
    - config/studies/knights_evolve.yaml
    - config/studies/knights_balance.yaml
    - config/studies/knights_metagame.yaml
    - config/studies/knights_metagame_fix.yaml
    - config/studies/monsters_balance.yaml
    - config/studies/catan_board.yaml
    - config/studies/catan_bots.yaml
  paper:
    - config/studies/paper_rq1_published.yaml
    - config/studies/paper_rq1_text.yaml
    - config/studies/paper_rq2a_cards.yaml
    - config/studies/paper_rq2a_cards_fixed_rounds.yaml
    - config/studies/paper_rq2b_categories.yaml
    - config/studies/paper_rq2c_window.yaml
    - config/studies/paper_rq2d_rounds.yaml
    - config/studies/paper_rq2e_players.yaml
