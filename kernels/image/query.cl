kernel void $NAME($ACCESS $IMAGE image, global $ANSWER* answer) {
  *answer = $QUERY(image);
}
