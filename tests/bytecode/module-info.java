// The sources of shop.jar. To rebuild it, in this folder:
//   out=$(mktemp -d) && javac --release 17 -d "$out" $(find . -name '*.java') && jar cfM shop.jar -C "$out" .
module shop {}
