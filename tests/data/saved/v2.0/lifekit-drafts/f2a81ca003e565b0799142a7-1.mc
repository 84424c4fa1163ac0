[M2] (lifekit)
#R B3/S23
#N Block
#C Four cells in a square, and the still life that soups leave most often.
**$
$$$$$$$**$
4 0 2 0 1
