site_name: Jinx
site_description: Reinforcement-learning environments for games of bluff and hidden information
strict: true
use_directory_urls: false  # so that the pages also open from a folder
hooks: [docs/hooks.py]
exclude_docs: |
  hooks.py
  character_pages.py
  __pycache__/

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false  # web fonts would come from another site
  features: [navigation.sections, navigation.footer, content.code.copy]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [., agents, training, benchmarks, app]
          options:
            heading_level: 3
            show_root_heading: true
            show_source: false
            show_bases: false
            show_if_no_docstring: true
            show_signature_annotations: true
            separate_signature: true
            show_attribute_values: false
            merge_init_into_class: true
            members_order: source
            filters: ["!^_"]

nav:
  - Quick start: index.md
  - Games:
      - The number game: games/guess.md
      - The board game: games/dice.md
      - The auction: games/auction.md
      - Clocktower:
          - The game: games/clocktower.md
          - Scripts: games/clocktower-scripts.md
          - Characters and the Storyteller: games/clocktower-characters.md
          - Trouble Brewing: games/characters/trouble-brewing.md
          - Bad Moon Rising: games/characters/bad-moon-rising.md
          - Sects & Violets: games/characters/sects-and-violets.md
          - Experimental: games/characters/experimental.md
  - Using the games:
      - Interfaces: interfaces.md
      - Beliefs and search: worlds.md
      - Jinx over any game: with-jinx.md
      - OpenSpiel: openspiel.md
      - API reference: api.md
  - Training:
      - jinx train: training.md
      - The native learner: native-learner.md
      - Encodings and networks: networks.md
      - Training libraries: pipelines.md
      - Offline RL: offline.md
  - Language models:
      - As players: language-models.md
      - Training them: language-training.md
      - Free talk: games/clocktower-free-talk.md
  - Measuring:
      - The benchmark: benchmark.md
      - Tournaments: tournaments.md
      - Tournament statistics: statistics.md
      - Exploitability: exploitability.md
      - Labelled statements: statements.md
  - Agents and results:
      - Baselines: baselines.md
      - Leaderboard: leaderboard.md
      - Strangers: strangers.md
      - How to play the number game: equilibrium.md
      - In Clocktower:
          - The scripted agent: games/clocktower-agent.md
          - Strangers: games/clocktower-strangers.md
          - Selfplay and search: games/clocktower-search.md
          - What the auction does: games/clocktower-auction.md
      - Speed: speed.md
  - People:
      - The terminal: playing.md
      - The web table: web.md
      - Studies: studies.md
      - Results of a study: study-results.md
      - The referee: referee.md
  - Extending:
      - Adding a game: adding-a-game.md
      - Checking a game: testing.md
      - Architecture: architecture.md
      - Jinx's own tests: development.md
      - Clocktower:
          - How it is built: games/clocktower-design.md
          - Adding a character: games/clocktower-adding.md
          - How it is checked: games/clocktower-checks.md
          - Against published play: games/clocktower-examples.md
