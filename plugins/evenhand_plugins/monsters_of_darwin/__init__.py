"""Monsters of Darwin."""
