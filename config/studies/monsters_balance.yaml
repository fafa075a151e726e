title: "Monsters of Darwin: even elements and seats"
kind: balance
game: monsters_of_darwin
