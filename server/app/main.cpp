#include "server/app/program.hpp"

int main(int argc, char** argv) { return redoubt::app::run(argc, argv, redoubt::bundled_games()); }
