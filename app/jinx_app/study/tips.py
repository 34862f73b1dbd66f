"""What the practice game tells a newcomer. A tip shows while its kind of move can be made."""

from jinx_app.study.sections import Tip

_DICE = "Three of your pieces in a line win a round. Landing on your own piece takes them all back."
_BID = "A bid that someone else also made cannot win, so the highest is not always the best."

# By game, the first word or words of a move and its tip. The first that fits is shown.
_TIPS = {
    "guess": {
        "guess": "Guess the secret number. The closest guess wins, unless somebody steals it.",
        "shield": "Now choose a move. Shield if you think you are closest, or Jinx whoever you "
        "think is: that steals their win.",
    },
    "dice": {"roll": f"Roll, and the dice place your piece. {_DICE}"},
    "dice_choice": {"place": f"Place your piece as rolled, or swap the row and column. {_DICE}"},
    "auction": {"bid": f"Bid for this lot. You pay even if you lose. {_BID}"},
    "clocktower": {
        "claim": "Say one thing, or pass. If you are good, saying who you are and what you have "
        "learnt helps your team. If you are evil, pretend to be a good character.",
        "nominate": "Nominate a player whom you want executed, or pass. Good wins by executing "
        "the Demon.",
        "bid": f"An ability is for sale, and your gold must last the whole game. {_BID}",
        "yes": "Vote yes to execute the nominee. Once dead, you have only one yes left.",
        "choose": "Your ability wakes you. Tap a glowing seat before the time runs out.",
        "name": "Your ability wakes you. Name a character before the time runs out.",
        "declare": "Some abilities are used aloud. You may declare one, or pretend to.",
    },
}


def default_tips(game: str) -> list[Tip]:
    return [Tip(when=when, text=text) for when, text in _TIPS.get(game, {}).items()]


def tip_for(tips: list[Tip], moves: list[str]) -> str | None:
    """A tip with no `when` fits any moment, including one with no move to make."""
    for tip in tips:
        if tip.when is None or any(f"{move} ".startswith(f"{tip.when} ") for move in moves):
            return tip.text
    return None
