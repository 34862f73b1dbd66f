"""Language models as players: any `callable(prompt) -> str` can take a seat."""

from jinx_agents.language.agent import LanguageAgent
from jinx_agents.language.client import OpenAIChat
from jinx_agents.language.prompts import prompt_for
from jinx_agents.language.replies import read_reply
from jinx_agents.language.transcripts import read_transcript

__all__ = ["LanguageAgent", "OpenAIChat", "prompt_for", "read_reply", "read_transcript"]
