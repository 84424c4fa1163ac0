[M2] (lifekit)
#R B36/S23:T12,12
#N Glider
#C The smallest spaceship: five cells that move one step diagonally every four generations.
#C Richard Guy, 1970
$.....*$......*$....***$
4 0 0 1 0
