"""From events to a seat's observation and legal actions. Nothing here reads the Grimoire."""
