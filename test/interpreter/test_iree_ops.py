"""The ops of flow, shapex and util."""

import numpy as np
import pytest
from support.running import run

from pyopt.interpreter.faults import Undefined
from pyopt.interpreter.memory.races import DataRace


def store_one_element(workload, offset):
    text = f"""
    func.func @store(%workload: index) -> tensor<2xi32> {{
      %0 = flow.dispatch.workgroups[%workload]() : () -> tensor<2xi32> =
          (%out: !flow.dispatch.tensor<writeonly:2xi32>) {{
        %id = flow.dispatch.workgroup.id[0] : index
        %one = arith.constant dense<1> : tensor<1xi32>
        flow.dispatch.tensor.store %one, %out, offsets = [{offset}], sizes = [1], strides = [1]
            : tensor<1xi32> -> !flow.dispatch.tensor<writeonly:2xi32>
        flow.return
      }}
      return %0 : tensor<2xi32>
    }}"""
    return run(text, workload)[0].tolist()


def test_workgroups_cover_the_workload():
    assert store_one_element(4, "%id") == [1, 1]


def test_overlapping_stores_are_a_race():
    with pytest.raises(DataRace):
        store_one_element(4, 0)


def test_store_past_the_end_is_undefined():
    with pytest.raises(Undefined, match="out of bounds"):
        store_one_element(7, "%id")


def test_update_of_a_constant_with_hidden_shape():
    text = """
    !row = tensor<?xi32>
    func.func @update(%part: !row, %at: index) -> !row {
      %t = util.dynamic_shape_constant dense<[1, 2, 3, 4]> : tensor<4xi32> -> !row
      %shape = shapex.get_ranked_shape %part : !row -> !shapex.ranked_shape<[?]>
      %size = shapex.ranked_dim %shape[0] : !shapex.ranked_shape<[?]> -> index
      %whole = shapex.get_ranked_shape %t : !row -> !shapex.ranked_shape<[?]>
      %length = shapex.ranked_dim %whole[0] : !shapex.ranked_shape<[?]> -> index
      %0 = flow.tensor.update %part, %t[%at] : !row{%size} -> %t as !row{%length}
      return %0 : !row
    }"""
    assert run(text, np.array([8, 9]), 1)[0].tolist() == [1, 8, 9, 4]


def test_wrong_tied_shape_is_undefined():
    text = """
    !row = tensor<?xi32>
    func.func @tie(%t: !row, %n: index) -> !row {
      %hidden = util.do_not_optimize(%n) : index
      %shape = shapex.make_ranked_shape %hidden : (index) -> !shapex.ranked_shape<[?]>
      %0 = shapex.tie_shape %t, %shape : !row, !shapex.ranked_shape<[?]>
      return %0 : !row
    }"""
    assert run(text, np.arange(3), 3)[0].tolist() == [0, 1, 2]
    with pytest.raises(Undefined, match=r"promises the shape \[4\]"):
        run(text, np.arange(3), 4)
