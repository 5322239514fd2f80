"""Frames in; cuts, gradual transitions and keyframes out."""
