"""How demanding a movement is to dance, from 0 to 100: T2W-CogLoadNet and the labels that it learns."""
