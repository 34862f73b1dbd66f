"""Language models as players: any `callable(prompt) -> str` can take a seat."""

from jinx_agents.language.agent import LanguageAgent
from jinx_agents.language.client import OpenAIChat
from jinx_agents.language.ledger import BudgetSpentError, Ledger
from jinx_agents.language.transcripts import read_transcript
from jinx_agents.language.usage import Prices, Reply, Usage
from jinx_envs.engine.language.prompts import prompt_for
from jinx_envs.engine.language.replies import read_reply

__all__ = [
    "BudgetSpentError",
    "LanguageAgent",
    "Ledger",
    "OpenAIChat",
    "Prices",
    "Reply",
    "Usage",
    "prompt_for",
    "read_reply",
    "read_transcript",
]
