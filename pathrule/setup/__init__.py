"""Installs pathrule into a repository's clients, and diagnoses that set-up."""
