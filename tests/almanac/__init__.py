"""The official wiki's worked examples, retold as stories."""
