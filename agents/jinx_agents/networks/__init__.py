"""Networks that share their weights across seats, or remember. They play without torch."""
