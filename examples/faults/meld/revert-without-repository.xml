<?xml version="1.0" encoding="UTF-8"?>
<Testcase format="1">
  <Finding id="0a6d743e" kind="exception" delay-ms="0">
    <Message>AttributeError: 'NoneType' object has no attribute 'revert'</Message>
  </Finding>
  <Step>
    <Window>main</Window>
    <Component>button:Start_a_new_comparison</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Start a new comparison"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>tab/button:Version_control</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Version control"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>tab/button:Compare</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Compare"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>tab/button:Revert_working_copy_to_original_state</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Revert working copy to original state"</Value></Property>
    </Attributes>
  </Step>
</Testcase>
