# The studies that each Snakemake target runs. Results go to results/<the file's stem>/.
studies:
  all:
    - config/studies/top_trumps_new_deck.yaml
    - config/studies/top_trumps_animals.yaml
  full:
    - config/studies/top_trumps_close.yaml
